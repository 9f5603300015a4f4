#include "test.h"

#include "fs/control/status_projects.h"
#include "store/base/limits.h"

static void add(json_t *projects, char *name, char *root, struct status_counts counts)
{
    g_autofree char *main_root = root ? g_strconcat("/src/", name, NULL) : NULL;
    struct checkout checkout = {
        .project = main_root, .name = name, .root = root, .main_root = main_root};

    status_projects_add(projects, &checkout, &counts);
}

static void projects_are_in_order_and_the_rest_comes_last(void **state G_GNUC_UNUSED)
{
    g_autoptr(json_t) projects = json_array();

    add(projects, "shop", "/src/shop", (struct status_counts){.live = 1});
    add(projects, "(unassigned)", NULL, (struct status_counts){.pending = 1, .oldest = DAY});
    add(projects, "ledger", "/src/ledger", (struct status_counts){.live = 1});

    assert_int_equal(json_array_size(projects), 3);
    assert_string_equal(wire_get_text(json_array_get(projects, 0), "name"), "ledger");
    assert_string_equal(wire_get_text(json_array_get(projects, 1), "name"), "shop");
    assert_string_equal(wire_get_text(json_array_get(projects, 2), "name"), "(unassigned)");
}

static void a_project_sums_its_checkouts_with_the_main_one_first(void **state G_GNUC_UNUSED)
{
    g_autoptr(json_t) projects = json_array();

    add(projects, "shop", "/src/fix", (struct status_counts){.pending = 2, .oldest = 3 * DAY});
    add(projects, "shop", "/src/shop", (struct status_counts){.pending = 1, .oldest = DAY});
    add(projects, "shop", "/src/fix", (struct status_counts){.live = 1});

    const json_t *shop = json_array_get(projects, 0);
    const json_t *checkouts = json_object_get(shop, "checkouts");
    assert_int_equal(wire_get_number(shop, "pending"), 3);
    assert_int_equal(wire_get_number(shop, "live"), 1);
    assert_string_equal(wire_get_text(shop, "oldest"), "1970-01-02T00:00:00Z");
    assert_int_equal(json_array_size(checkouts), 2);
    assert_string_equal(wire_get_text(json_array_get(checkouts, 0), "root"), "/src/shop");
    assert_int_equal(wire_get_time(json_array_get(checkouts, 1), "oldest"), 3 * DAY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(projects_are_in_order_and_the_rest_comes_last),
        cmocka_unit_test(a_project_sums_its_checkouts_with_the_main_one_first),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
