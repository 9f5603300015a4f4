#include "support/home.h"

#include "fs/control/client.h"

static void a_request_of_another_form_is_refused(void **state)
{
    struct home *home = *state;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) released = json_pack("{s:s}", "command", "forget");

    assert_null(client_scratch(home->paths, released, &error));
    assert_contains(error->message, "another version");
}

static void unmount_has_the_same_form_in_every_version(void **state)
{
    struct home *home = *state;
    g_autoptr(json_t) released = json_pack("{s:s}", "command", "unmount");
    g_autoptr(json_t) ours = client_new_request("unmount");
    g_autoptr(json_t) reply = client_scratch(home->paths, released, NULL);

    assert_true(json_equal(ours, released));
    assert_non_null(reply);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        home_test(a_request_of_another_form_is_refused),
        home_test(unmount_has_the_same_form_in_every_version),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
