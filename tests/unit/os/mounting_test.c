#include "test.h"

#include "store/os/mountinfo.h"
#include "store/os/refusal.h"

#define HOST                                              \
    "10 1 8:1 / / rw - ext4 d rw\n"                       \
    "11 10 8:2 / /data rw - ext4 e rw\n"                  \
    "12 10 8:2 /homes /home rw - ext4 e rw\n"             \
    "13 12 0:50 / /home/u/notes rw - fuse.batonfs s rw\n" \
    "14 10 0:51 / /srv rw - tmpfs t rw\n"
#define CONTAINER                                                    \
    "20 2 0:70 / / rw - overlay o rw\n"                              \
    "21 20 8:2 /homes/u/my\\040app /workspaces/app rw - ext4 e rw\n" \
    "22 20 0:50 / /notes rw - fuse.batonfs s rw\n"                   \
    "23 20 8:2 / /data rw - ext4 e rw\n"                             \
    "24 20 8:1 /srv/covered /covered rw - ext4 d rw\n"

static void assert_translated(const char *path, const char *expected)
{
    g_autoptr(GPtrArray) theirs = mountinfo_parse(CONTAINER);
    g_autoptr(GPtrArray) ours = mountinfo_parse(HOST);
    g_autofree char *found = mountinfo_translate(theirs, ours, path);

    assert_string_equal(found ? found : "none", expected);
}

static void a_bound_folder_is_found_through_the_narrowest_mount(G_GNUC_UNUSED void **state)
{
    assert_translated("/workspaces/app", "/home/u/my app");
    assert_translated("/workspaces/app/src/a.c", "/home/u/my app/src/a.c");
    assert_translated("/notes", "/home/u/notes");
}

static void a_path_that_means_the_same_stays(G_GNUC_UNUSED void **state)
{
    assert_translated("/data/homes/u", "/data/homes/u");
    assert_translated("/data", "/data");
}

static void what_we_cannot_reach_has_no_path(G_GNUC_UNUSED void **state)
{
    assert_translated("/home/u", "none");
    assert_translated("/workspaces/app2", "none");
    assert_translated("/covered", "none");
}

static void a_refusal_is_quoted_and_a_known_one_has_a_remedy(G_GNUC_UNUSED void **state)
{
    g_autofree char *denied = refusal_explain("fusermount3: mount failed: Permission denied\n");
    g_autofree char *other = refusal_explain("fuse: one\nand two\n");

    assert_contains(denied, "mount failed: Permission denied");
    assert_contains(denied, "/etc/apparmor.d/local/fusermount3");
    assert_string_equal(other, "cannot mount it (fuse: one and two)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bound_folder_is_found_through_the_narrowest_mount),
        cmocka_unit_test(a_path_that_means_the_same_stays),
        cmocka_unit_test(what_we_cannot_reach_has_no_path),
        cmocka_unit_test(a_refusal_is_quoted_and_a_known_one_has_a_remedy),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
