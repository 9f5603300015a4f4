/* The ordinary filesystem under the rules. */
#include <stdio.h>

#include "support/world.h"

static void new_name_is_taken_at_once(void **state)
{
    struct world *w = *state;

    assert_int_equal(try_create(w, world_named(w, "a", NULL), "lock", S_IFREG | 0600, NULL), 0);
    assert_int_equal(try_create(w, world_named(w, "b", NULL), "lock", S_IFREG | 0600, NULL),
                     EEXIST);
}

static void folder_moves_with_all_below_it_and_not_with_its_neighbours(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "a/b/file", "text");
    put(w, a, "a.b/file", "other");
    put(w, a, "a0", "other");
    guint64 inode = stat_of(w, a, "a/b/file").inode;
    move(w, a, "a", "z");
    assert_stored(w, "a.b/file a0 z/b/file");
    assert_string_equal(list(w, a, "z/b"), "file");
    assert_int_equal(stat_of(w, a, "z/b/file").inode, inode);
}

static void refused_change_gives_the_usual_errno_and_changes_nothing(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);
    g_autofree char *long_name = g_strnfill(LIMIT_NAME_BYTES + 1, 'x');

    put(w, a, "file", "text");
    put(w, a, "full/file", "text");
    put(w, a, "other/file", "text");
    assert_int_equal(try_remove(w, a, "full"), ENOTEMPTY);
    assert_int_equal(try_remove(w, a, "missing"), ENOENT);
    assert_int_equal(try_move(w, a, "other", "full", 0), ENOTEMPTY);
    assert_int_equal(try_move(w, a, "file", "full", 0), EISDIR);
    assert_int_equal(try_move(w, a, "full", "file", 0), ENOTDIR);
    assert_int_equal(try_move(w, a, "file", "missing/file", 0), ENOENT);
    assert_int_equal(try_move(w, a, "full/file", "file/file", 0), ENOTDIR);
    assert_int_equal(try_move(w, a, "full", "full/inside", 0), EINVAL);
    assert_int_equal(try_move(w, a, "file", "full/file", RENAME_NOREPLACE), EEXIST);
    assert_int_equal(try_move(w, a, "file", "latest.md", RENAME_EXCHANGE), EINVAL);
    assert_int_equal(try_put(w, a, long_name, "text"), ENAMETOOLONG);
    assert_int_equal(try_put(w, a, TEMPORARY_PREFIX "x", "text"), EPERM);
    assert_int_equal(try_put(w, a, ".baton/README.md", "text"), EROFS);
    assert_stored(w, "file full/file other/file");
}

static void exchange_swaps_a_file_and_a_folder(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "one", "file");
    put(w, a, "two/inner", "inner");
    assert_int_equal(try_move(w, a, "one", "two", RENAME_EXCHANGE), 0);
    assert_string_equal(get(w, a, "two"), "file");
    assert_string_equal(get(w, a, "one/inner"), "inner");
}

static void displaced_handoff_with_the_longest_name_is_cut_between_characters(void **state)
{
    struct world *w = *state;
    g_autoptr(GString) name = g_string_new(NULL);

    while (name->len < LIMIT_NAME_BYTES - strlen(".md"))
        g_string_append(name, "語");
    g_string_append(name, ".md");
    put(w, world_named(w, "a", NULL), name->str, "first");
    put(w, world_named(w, "b", NULL), name->str, "second");
    assert_true(strlen(stored_path(w, "語-2.md")) <= LIMIT_NAME_BYTES);
}

static void open_file_gains_appends_but_not_a_replacement(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "log", "one ");
    struct tree_reading *reading = open_as(w, a, "log", O_RDONLY);
    append(w, a, "log", "two");
    assert_bytes_equal(tree_reading_bytes(reading, TRUE), "one two");
    put(w, a, "log", "something else entirely");
    assert_bytes_equal(tree_reading_bytes(reading, TRUE), "one two");
    tree_close(reading);
}

static void file_removed_between_lookup_and_open_is_still_read(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "file", "text");
    struct tree_stat seen = stat_of(w, a, "file");
    erase(w, a, "file");

    struct tree_call call = world_call(w, a);
    assert_string_equal(drain(w, tree_open(&call, "file", &seen, O_RDONLY, NULL)), "text");
}

static void file_renamed_over_stays_in_the_history(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "old", "lost");
    put(w, a, "new", "kept");
    move(w, a, "new", "old");
    assert_string_equal(history(w, "old"), "wrote lost;moved in kept;");
}

static void file_that_others_wrote_is_no_temporary_and_keeps_its_history(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, world_named(w, "b", NULL), "draft.txt", "theirs");
    put(w, a, "draft.txt", "mine");
    move(w, a, "draft.txt", "handoff.md");
    assert_string_equal(history(w, "draft.txt"), "wrote theirs;wrote mine;deleted;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        handoffs_test(new_name_is_taken_at_once),
        handoffs_test(folder_moves_with_all_below_it_and_not_with_its_neighbours),
        handoffs_test(refused_change_gives_the_usual_errno_and_changes_nothing),
        handoffs_test(exchange_swaps_a_file_and_a_folder),
        handoffs_test(displaced_handoff_with_the_longest_name_is_cut_between_characters),
        handoffs_test(open_file_gains_appends_but_not_a_replacement),
        handoffs_test(file_removed_between_lookup_and_open_is_still_read),
        handoffs_test(file_renamed_over_stays_in_the_history),
        handoffs_test(file_that_others_wrote_is_no_temporary_and_keeps_its_history),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
