/* The index follows its topics, although the tree does not read them all for each layout. */
#include <stdio.h>

#include "support/world.h"

#define SEED 20240101
#define STEPS 600
#define STEPS_BETWEEN_RESTARTS 10

static const char *any_path(struct world *w, GRand *rand)
{
    static const char *const forms[][2] = {
        {"t", ".md"}, {"t", ".md"}, {"sub/t", ".md"}, {"t", ".conflict-a.md"}, {"t", ".txt"}};
    const char *const *form = forms[g_rand_int_range(rand, 0, G_N_ELEMENTS(forms))];

    return world_keep(w,
                      g_strdup_printf("%s%d%s", form[0], g_rand_int_range(rand, 0, 24), form[1]));
}

static const char *any_topic(struct world *w, GRand *rand)
{
    return world_keep(w, g_strdup_printf("---\ndescription: fact %u\ntype: %s\n---\n",
                                         g_rand_int(rand),
                                         g_rand_int_range(rand, 0, 8) ? "project" : "user"));
}

static void change_something(struct world *w, struct caller *caller, GRand *rand)
{
    const char *path = any_path(w, rand), *other = any_path(w, rand);
    struct tree_call call = world_call(w, caller);
    struct tree_attributes aged = {0, g_rand_int(rand)};
    gboolean is_there = exists(w, caller, path);
    int choice = g_rand_int_range(rand, 0, 8);

    if (!is_there || choice == 0)
        put(w, caller, path, any_topic(w, rand));
    else if (choice == 1)
        put(w, caller, path, "");
    else if (choice == 2)
        erase(w, caller, path);
    else if (choice == 3)
        assert_true(tree_set_attributes(&call, path, aged, NULL));
    else if (choice > 5 && exists(w, caller, other))
        assert_int_equal(try_move(w, caller, path, other, RENAME_EXCHANGE), 0);
    else
        move(w, caller, path, other);
}

static const char *all_pages(struct world *w, struct caller *caller)
{
    GString *all = g_string_new(NULL);
    g_auto(GStrv) names = g_strsplit(list(w, caller, ""), " ", -1);

    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "MEMORY"))
            g_string_append(all, get(w, caller, *name));
    return world_keep(w, g_string_free(all, FALSE));
}

static void pages_after_any_changes_are_those_that_a_new_server_makes(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);
    g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);

    w->settings.index_lines = 20;
    world_restart(w);
    assert_int_equal(try_create(w, a, "sub", S_IFDIR | 0755, NULL), 0);
    for (guint step = 1; step <= STEPS; step++) {
        change_something(w, a, rand);
        if (g_rand_boolean(rand))
            exists(w, a, "MEMORY.md");
        if (step % STEPS_BETWEEN_RESTARTS > 0)
            continue;

        const char *followed = all_pages(w, a);
        world_restart(w);
        assert_string_equal(followed, all_pages(w, a));
    }
    assert_true(exists(w, a, "MEMORY-2.md"));
}

static void a_topic_that_was_laid_out_and_rolled_back_is_not_listed(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "kept.md", "Kept.\n");
    assert_true(db_begin(w->db, DB_DURABLE, NULL));
    put(w, a, "undone.md", "Undone.\n");
    assert_contains(get(w, a, "MEMORY.md"), "(undone.md)");
    assert_false(db_end(w->db, FALSE, NULL));
    assert_contains(get(w, a, "MEMORY.md"), "(kept.md)");
    assert_lacks(get(w, a, "MEMORY.md"), "(undone.md)");
}

static void hundreds_of_topics_between_two_reads_are_all_listed(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);
    struct tree_call call = world_call(w, a);
    g_autoptr(GBytes) text = bytes_from_text("A fact.\n");
    struct tree_change change = {text, FALSE, {0, TREE_KEEP_MTIME}};

    put(w, a, "first.md", "First.\n");
    assert_contains(get(w, a, "MEMORY.md"), "(first.md)");
    for (guint i = 0; i < 300; i++)
        assert_true(tree_write(&call, world_keep(w, g_strdup_printf("t%u.md", i)), &change, NULL));

    const char *all = all_pages(w, a);
    for (guint i = 0; i < 300; i++)
        assert_contains(all, world_keep(w, g_strdup_printf("(t%u.md)", i)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        memory_test(pages_after_any_changes_are_those_that_a_new_server_makes),
        memory_test(a_topic_that_was_laid_out_and_rolled_back_is_not_listed),
        memory_test(hundreds_of_topics_between_two_reads_are_all_listed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
