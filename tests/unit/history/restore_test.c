/* Bringing back what was there: a session's changes, and a moved repository's memory. */
#include "support/world.h"

#include "fs/history/restore.h"

/* Sessions b and c each change one end of a file. Returns how many files undoing b leaves. */
static guint undo_around(struct world *w, const char *middle, gsize size)
{
    struct caller *b = world_named(w, "b", NULL);
    struct caller *writers[] = {world_named(w, "a", NULL), b, world_named(w, "c", NULL)};
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    struct tree_told told = {.lines = lines};

    for (int i = 0; i < 3; i++) {
        GString *text = g_string_new(i > 0 ? "FIRST\n" : "first\n");

        g_string_append_len(text, middle, (gssize)size);
        g_string_append(text, i > 1 ? "\nLAST\n" : "\nlast\n");

        g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
        struct tree_call call = world_call(w, writers[i]);
        struct tree_change change = {bytes, FALSE, {0, TREE_KEEP_MTIME}};
        assert_true(tree_write(&call, "file.md", &change, NULL));
    }

    struct tree_call call = world_call(w, b);
    assert_true(tree_restore_session(&call, b->session_id, &told, NULL));
    return told.left;
}

static void a_sessions_change_is_taken_out_of_text(void **state)
{
    assert_int_equal(undo_around(*state, "middle", 6), 0);
    assert_string_equal(stored_text(*state, "file.md"), "first\nmiddle\nLAST\n");
}

static void a_binary_file_that_others_changed_is_left(void **state)
{
    assert_int_equal(undo_around(*state, "\0\1\2\0\0\0", 6), 1);
}

static void a_huge_file_that_others_changed_is_left(void **state)
{
    g_autofree char *middle = g_strnfill(5 << 20, 'x');

    assert_int_equal(undo_around(*state, middle, strlen(middle)), 1);
}

static void memory_follows_a_moved_repository_after_a_failed_try(void **state)
{
    struct world *w = *state;
    struct checkout *checkout = world_clone(w, "app", "/old", "main");

    w->folder = tree_attach(w->tree, "/old/memory", FOLDER_MEMORY, NULL);
    put(w, world_named(w, "a", checkout), "deploy.md", "Use make.");
    text_replace(&checkout->root, g_strdup("/new"));
    text_replace(&checkout->main_root, g_strdup("/new"));
    w->folder = tree_attach(w->tree, "/new/memory", FOLDER_MEMORY, NULL);

    struct caller *b = world_named(w, "b", checkout);
    tree_register(w->tree, b, w->now);
    assert_true(db_begin(w->db, DB_DURABLE, NULL));
    assert_true(exists(w, b, "deploy.md"));
    db_end(w->db, FALSE, NULL);
    assert_true(exists(w, b, "deploy.md"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        memory_test(a_sessions_change_is_taken_out_of_text),
        memory_test(a_binary_file_that_others_changed_is_left),
        memory_test(a_huge_file_that_others_changed_is_left),
        memory_test(memory_follows_a_moved_repository_after_a_failed_try),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
