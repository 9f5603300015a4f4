/* Which versions and checkpoints `batonfs forget` takes, and which it leaves. */
#include "support/project.h"

#include "fs/history/forget.h"
#include "fs/history/restore.h"

static struct history_forgetting forget(struct world *w, const char *path,
                                        enum history_forget_flags flags)
{
    struct tree_call call = world_call(w, named(w, "tidy"));
    struct history_forgetting result = {0};

    for (gboolean complete = FALSE; !complete;)
        assert_true(history_forget(&call, path, flags, &result, &complete, NULL));
    world_keep(w, result.path);
    return result;
}

static void write_twice(struct world *w, const char *path)
{
    put(w, named(w, "a"), path, world_keep(w, g_strconcat("old ", path, NULL)));
    put(w, named(w, "a"), path, world_keep(w, g_strconcat("new ", path, NULL)));
}

static void the_file_stays_as_nobodys_work_and_its_past_goes(void **state)
{
    struct world *w = *state;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);

    go_to_memory(w);
    write_twice(w, "a.md");
    assert_int_equal(forget(w, "a.md", FORGET_DRY_RUN).versions, 1);
    assert_string_equal(history(w, "a.md"), "wrote old a.md;wrote new a.md;");
    assert_int_equal(forget(w, "a.md", 0).versions, 1);
    assert_string_equal(history(w, "a.md"), "wrote new a.md;");

    struct tree_call call = world_call(w, named(w, "tidy"));
    assert_true(history_restore_session(&call, tree_find_session(w->tree, "tidy", NULL),
                                        &(struct restore_told){lines, 0}, NULL));
    assert_string_equal(stored_text(w, "a.md"), "new a.md");
}

static void former_names_and_an_editors_deleted_copies_go_too(void **state)
{
    struct world *w = *state;

    go_to_memory(w);
    write_twice(w, "first.md");
    move(w, named(w, "a"), "first.md", "a.md");
    put(w, named(w, "a"), "a.md.bak", "a copy");
    erase(w, named(w, "a"), "a.md.bak");
    assert_string_equal(history(w, "a.md.bak"), "wrote a copy;deleted;");
    assert_string_equal(forget(w, "first.md", FORGET_FILES).path, "a.md");
    assert_string_equal(history(w, NULL), "");
}

static void a_subfolder_goes_and_its_neighbours_past_stays(void **state)
{
    struct world *w = *state;

    go_to_memory(w);
    assert_int_equal(try_create(w, named(w, "a"), "sub", S_IFDIR | 0755, NULL), 0);
    put(w, named(w, "a"), "sub/gone.md", "gone");
    erase(w, named(w, "a"), "sub/gone.md");
    put(w, named(w, "a"), "sub/here.md", "here");
    write_twice(w, "sub.txt");

    struct history_forgetting result = forget(w, "sub", FORGET_FILES);
    assert_int_equal(result.files, 1);
    assert_int_equal(result.versions, 2);
    assert_false(exists(w, named(w, "a"), "sub"));
    assert_string_equal(history(w, NULL), "wrote old sub.txt;wrote new sub.txt;");
}

static void a_folder_of_many_slices_is_counted_alike_by_a_dry_run(void **state)
{
    struct world *w = *state;

    go_to_memory(w);
    assert_int_equal(try_create(w, named(w, "a"), "sub", S_IFDIR | 0755, NULL), 0);
    for (int i = 0; i < 50; i++) {
        const char *first = world_keep(w, g_strdup_printf("%s%d.txt", i % 2 ? "sub/a" : "", i));

        write_twice(w, first);
        move(w, named(w, "a"), first, world_keep(w, g_strdup_printf("sub/z%d.txt", i)));
    }
    assert_int_equal(forget(w, "sub", FORGET_DRY_RUN | FORGET_FILES).versions, 100);
    assert_int_equal(forget(w, "sub", FORGET_DRY_RUN).versions, 50);
    assert_int_equal(forget(w, "sub", 0).versions, 50);
    assert_lacks(history(w, NULL), "old");
    assert_string_equal(history(w, "sub/z7.txt"), "wrote new sub/a7.txt;");
    assert_int_equal(forget(w, "sub", FORGET_FILES).files, 50);
    assert_string_equal(history(w, NULL), "");
}

static void a_checkpoint_goes_with_its_view_or_all_of_its_projects_memory(void **state)
{
    struct world *w = *state;
    struct caller *other = world_named(w, "b", w->shop);

    send_hook(w, other, HOOK_ERROR, "", "theirs");
    send_hook(w, named(w, "a"), HOOK_ERROR, "", "ours");
    assert_int_equal(forget(w, ".baton/wip.md", 0).checkpoints, 1);
    send_hook(w, named(w, "a"), HOOK_ERROR, "", "ours");
    go_to_memory(w);
    assert_int_equal(forget(w, "", 0).checkpoints, 0);
    assert_int_equal(forget(w, "", FORGET_FILES).checkpoints, 1);
    assert_lacks(view(w, named(w, "a"), "wip.md"), "ours");
    assert_contains(view(w, other, "wip.md"), "theirs");
}

static void a_topic_that_git_removed_leaves_no_line_in_the_stored_index(void **state)
{
    struct world *w = *state;

    go_to_memory(w);
    put(w, named(w, "a"), "MEMORY.md", "# Memory\n");
    put(w, named(w, "a"), "a.md", "The password is hunter2.\n");
    erase(w, world_run(w, named(w, "a"), "git"), "a.md");
    assert_contains(stored_text(w, "MEMORY.md"), "hunter2");
    forget(w, "a.md", FORGET_FILES);
    assert_string_equal(stored_text(w, "MEMORY.md"), "# Memory\n");
}

static void notes_that_were_removed_a_moment_ago_go_too(void **state)
{
    struct world *w = *state;

    go_to_memory(w);
    put(w, named(w, "a"), "MEMORY.md", "The password is hunter2.\n");
    erase(w, named(w, "a"), "MEMORY.md");
    forget(w, "MEMORY.md", 0);
    assert_string_equal(history(w, "MEMORY.md"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(the_file_stays_as_nobodys_work_and_its_past_goes),
        project_test(former_names_and_an_editors_deleted_copies_go_too),
        project_test(a_subfolder_goes_and_its_neighbours_past_stays),
        project_test(a_folder_of_many_slices_is_counted_alike_by_a_dry_run),
        project_test(a_checkpoint_goes_with_its_view_or_all_of_its_projects_memory),
        project_test(a_topic_that_git_removed_leaves_no_line_in_the_stored_index),
        project_test(notes_that_were_removed_a_moment_ago_go_too),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
