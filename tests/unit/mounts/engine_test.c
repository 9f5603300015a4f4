#include "support/home.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "fs/control/client.h"

#define MEMORY ".claude/projects/-a/memory"

static json_t *dry_run(const struct home *home)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = client_new_request("mount");
    json_t *status = client_scratch(home->paths, request, &error);

    if (!status)
        fail_msg("%s", error->message);
    return status;
}

static const json_t *folder_at(const struct home *home, const json_t *status, const char *path)
{
    const json_t *folders = json_object_get(status, "folders");

    for (size_t i = 0; i < json_array_size(folders); i++) {
        g_autofree char *found = wire_get_path(json_array_get(folders, i));

        if (strcmp(found, home_path(home, path)) == 0)
            return json_array_get(folders, i);
    }
    fail_msg("%s is not in the status", path);
    return NULL;
}

static void a_dry_run_counts_and_creates_nothing(void **state)
{
    struct home *home = *state;

    home_write(home, ".claude/handoffs/a.md", "# A\n");
    home_write(home, ".claude/handoffs/b_done.md", "# B\n");
    home_write(home, MEMORY "/topic.md", "# Topic\n");
    g_autoptr(json_t) status = dry_run(home);

    assert_int_equal(wire_get_number(folder_at(home, status, ".claude/handoffs"), "pending"), 1);
    assert_int_equal(wire_get_number(folder_at(home, status, MEMORY), "topics"), 1);
    assert_false(g_file_test(home_path(home, MEMORY "/MEMORY.md"), G_FILE_TEST_EXISTS));
    assert_false(g_file_test(home_path(home, ".local"), G_FILE_TEST_EXISTS));
}

static void an_empty_memory_folder_is_wanted_only_while_new(void **state)
{
    struct home *home = *state;
    const struct timespec long_ago[2] = {{.tv_sec = 1000}, {.tv_sec = 1000}};

    home_mkdir(home, MEMORY);
    g_autoptr(json_t) fresh = dry_run(home);
    assert_true(wire_get_flag(folder_at(home, fresh, MEMORY), "_wanted"));

    assert_int_equal(utimensat(AT_FDCWD, home_path(home, MEMORY), long_ago, 0), 0);
    g_autoptr(json_t) old = dry_run(home);
    assert_false(wire_get_flag(folder_at(home, old, MEMORY), "_wanted"));
}

static void past_max_mounts_empty_folders_give_way_first(void **state)
{
    struct home *home = *state;

    home_write(home, ".config/batonfs/config.ini", "[mounts]\nmax_mounts=2\n");
    home_mkdir(home, ".claude/handoffs");
    home_mkdir(home, MEMORY);
    home_write(home, ".claude/projects/-b/memory/topic.md", "# Topic\n");
    g_autoptr(json_t) status = dry_run(home);

    assert_true(wire_get_flag(folder_at(home, status, ".claude/handoffs"), "_wanted"));
    assert_true(wire_get_flag(folder_at(home, status, ".claude/projects/-b/memory"), "_wanted"));
    assert_contains(wire_get_text(folder_at(home, status, MEMORY), "problem"), "max_mounts");
}

static void a_folder_that_cannot_be_adopted_fails_alone(void **state)
{
    struct home *home = *state;

    home_mkdir(home, ".claude/handoffs");
    home_mkdir(home, MEMORY);
    assert_int_equal(mkfifo(home_path(home, MEMORY "/pipe"), 0600), 0);
    g_autoptr(json_t) status = dry_run(home);

    assert_contains(wire_get_text(folder_at(home, status, MEMORY), "problem"), "pipe");
    assert_false(wire_get_flag(folder_at(home, status, ".claude/handoffs"), "_failed"));
}

static void unmounting_leaves_a_folder_that_was_never_mounted_alone(void **state)
{
    struct home *home = *state;
    g_autoptr(json_t) request = client_new_request("unmount");

    home_mkdir(home, ".local/share/batonfs");
    home_write(home, MEMORY "/topic.md", "# Topic\n");
    g_autoptr(json_t) reply = client_change(home->paths, request, ASK_ONCE, NULL);

    assert_non_null(reply);
    assert_false(g_file_test(home_path(home, MEMORY "/MEMORY.md"), G_FILE_TEST_EXISTS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        home_test(a_dry_run_counts_and_creates_nothing),
        home_test(an_empty_memory_folder_is_wanted_only_while_new),
        home_test(past_max_mounts_empty_folders_give_way_first),
        home_test(a_folder_that_cannot_be_adopted_fails_alone),
        home_test(unmounting_leaves_a_folder_that_was_never_mounted_alone),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
