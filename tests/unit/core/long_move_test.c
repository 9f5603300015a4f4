/* Renaming a subfolder that takes several transactions. */
#include "fs/core/long_move.h"

#include "support/world.h"

#define FILES (2 * LONG_MOVE_SLICE)

/* Files are 0.md to 255.md, the odd ones in old/deep. */
static struct caller *fill(struct world *w)
{
    struct caller *caller = world_named(w, "a", w->ledger);

    assert_int_equal(try_create(w, caller, "old", S_IFDIR | 0750, NULL), 0);
    assert_int_equal(try_create(w, caller, "old/deep", S_IFDIR | 0710, NULL), 0);
    for (int i = 0; i < FILES; i++)
        put(w, caller, world_keep(w, g_strdup_printf("old/%s%d.md", i % 2 ? "deep/" : "", i)),
            world_keep(w, g_strdup_printf("text %d", i)));
    return caller;
}

static void take_one_slice(struct world *w)
{
    gboolean complete;

    assert_true(long_move_advance(w->folder, w->now, &complete, NULL));
    assert_contains(stored_names(w), "old/");
    assert_contains(stored_names(w), "new/");
}

static void assert_moved(struct world *w)
{
    g_auto(GStrv) moved = g_strsplit(stored_names(w), "new/", -1);

    assert_lacks(stored_names(w), "old/");
    assert_int_equal(g_strv_length(moved), FILES + 1);
    assert_false(tree_is_moving(w->folder, "new"));
}

static void it_ends_as_a_rename_at_once_would(void **state)
{
    struct world *w = *state;
    struct caller *caller = fill(w);
    struct tree_stat top = stat_of(w, caller, "old"), deep = stat_of(w, caller, "old/deep");

    move(w, caller, "old", "new");
    world_wait(w, SECOND);
    assert_moved(w);
    assert_int_equal(stat_of(w, caller, "new").inode, top.inode);
    assert_int_equal(stat_of(w, caller, "new/deep").inode, deep.inode);
    assert_int_equal(stat_of(w, caller, "new/deep").mode, deep.mode);
    assert_int_equal(stat_of(w, caller, "new/deep").mtime, deep.mtime);
    assert_string_equal(history(w, "old/0.md"), "wrote text 0;renamed;");
    assert_string_equal(history(w, "new/0.md"), "moved in text 0;");
}

static void nobody_sees_half_of_it(void **state)
{
    struct world *w = *state;
    struct caller *caller = fill(w);

    move(w, caller, "old", "new");
    take_one_slice(w);
    put(w, caller, "beside.md", "text");
    assert_lacks(list(w, caller, ""), "old");
    assert_contains(list(w, caller, ""), "new");
    assert_true(tree_is_moving(w->folder, "new/0.md"));
    assert_false(tree_is_moving(w->folder, "beside.md"));
    assert_false(exists(w, caller, "old/0.md"));
    assert_moved(w);
}

static void a_write_finds_the_file_that_had_yet_to_follow(void **state)
{
    struct world *w = *state;
    struct caller *caller = fill(w);

    move(w, caller, "old", "new");
    append(w, caller, "new/0.md", ", and more");
    assert_moved(w);
    assert_string_equal(stored_text(w, "new/0.md"), "text 0, and more");
}

static void the_next_server_finishes_it(void **state)
{
    struct world *w = *state;

    move(w, fill(w), "old", "new");
    take_one_slice(w);
    world_restart(w);
    assert_true(tree_is_moving(w->folder, "new"));
    world_wait(w, SECOND);
    assert_moved(w);
}

static void a_file_that_arrives_in_its_way_is_kept_too(void **state)
{
    struct world *w = *state;

    move(w, fill(w), "old", "new");
    adopt(w, "new/0.md", "from outside", w->now);
    world_wait(w, SECOND);
    assert_string_equal(stored_text(w, "new/0.md"), "text 0");
    assert_string_equal(stored_text(w, "new/0-2.md"), "from outside");
}

static void one_that_would_make_a_path_too_deep_is_refused_whole(void **state)
{
    struct world *w = *state;
    struct caller *caller = fill(w);
    g_autoptr(GString) to = g_string_new("d");

    for (; path_depth(to->str) < LIMIT_DEPTH - 1; g_string_append(to, "/d"))
        assert_int_equal(try_create(w, caller, to->str, S_IFDIR | 0755, NULL), 0);
    assert_int_equal(try_move(w, caller, "old", to->str, 0), ENAMETOOLONG);
    assert_true(exists(w, caller, "old/deep/1.md"));
    move(w, caller, "old", world_keep(w, g_strconcat(to->str + strlen("d/d/"), "/new", NULL)));
    world_wait(w, SECOND);
    assert_moved(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        handoffs_test(it_ends_as_a_rename_at_once_would),
        memory_test(it_ends_as_a_rename_at_once_would),
        handoffs_test(nobody_sees_half_of_it),
        memory_test(a_write_finds_the_file_that_had_yet_to_follow),
        handoffs_test(the_next_server_finishes_it),
        handoffs_test(a_file_that_arrives_in_its_way_is_kept_too),
        handoffs_test(one_that_would_make_a_path_too_deep_is_refused_whole),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
