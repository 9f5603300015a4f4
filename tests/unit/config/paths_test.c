#include "support/home.h"

#include "store/os/mountinfo.h"

static void the_environment_moves_the_store_and_the_client(void **state)
{
    struct home *home = *state;
    g_autofree char *home_variable = g_strconcat("HOME=", home->root, NULL);
    char *environment[] = {home_variable, "XDG_DATA_HOME=/nowhere/data", "XDG_CONFIG_HOME=relative",
                           "CLAUDE_CONFIG_DIR=~/client/", NULL};
    g_autoptr(Paths) paths = paths_new(environment, NULL);

    assert_string_equal(paths->store, "/nowhere/data/batonfs/store.db");
    assert_string_equal(paths->config, home_path(home, ".config/batonfs/config.ini"));
    assert_string_equal(paths->client_dir, home_path(home, "client"));
    assert_string_not_equal(paths->source, home->paths->source);
}

static void a_missing_home_is_refused(G_GNUC_UNUSED void **state)
{
    char *environment[] = {"HOME=", NULL};
    g_autoptr(GError) error = NULL;

    assert_null(paths_new(environment, &error));
    assert_contains(error->message, "HOME");
}

static void a_deleted_path_resolves_through_a_linked_folder(void **state)
{
    struct home *home = *state;

    home_mkdir(home, "real");
    home_link(home, "link", "real");
    g_autofree char *path = paths_resolve_partly(home_path(home, "link/gone/./file.md"));
    assert_string_equal(path, home_path(home, "real/gone/file.md"));
}

static const char table[] = "1 0 8:1 / / rw shared:1 master:2 - ext4 /dev/sda1 rw\n"
                            "2 1 0:9 / /home rw - nfs4 host:/home rw\n"
                            "3 2 0:10 / /home/a\\040b\\012c\\134 rw - fuse.batonfs batonfs-1 rw\n"
                            "4 2 0:11 / /home/other rw - fuse.batonfs batonfs-2 rw\n"
                            "5 2 0:12 / /home/fake rw - tmpfs batonfs-1 rw\n"
                            "cut short\n";

static void mounts_are_told_apart_by_type_and_source(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) mounts = mountinfo_parse(table);
    g_auto(GStrv) ours = mountinfo_paths(mounts, "batonfs-1");
    g_auto(GStrv) all = mountinfo_paths(mounts, NULL);

    assert_int_equal(g_strv_length(ours), 1);
    assert_string_equal(ours[0], "/home/a b\nc\\");
    assert_int_equal(g_strv_length(all), 2);
}

static void the_innermost_mount_covers_a_path(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) mounts = mountinfo_parse(table);

    assert_string_equal(mountinfo_covering(mounts, "/home/me/data")->type, "nfs4");
    assert_string_equal(mountinfo_covering(mounts, "/homely")->type, "ext4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        home_test(the_environment_moves_the_store_and_the_client),
        cmocka_unit_test(a_missing_home_is_refused),
        home_test(a_deleted_path_resolves_through_a_linked_folder),
        cmocka_unit_test(mounts_are_told_apart_by_type_and_source),
        cmocka_unit_test(the_innermost_mount_covers_a_path),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
