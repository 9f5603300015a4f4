/* Edits of a paged index, the lines of deleted topics, and what counts as a conflict file. */
#include "fs/memory/index.h"
#include "support/world.h"

static const char *numbered(struct world *w, const char *word, guint first, guint last)
{
    GString *text = g_string_new(NULL);

    for (guint i = first; i <= last; i++)
        g_string_append_printf(text, "- %s %u.\n", word, i);
    return world_keep(w, g_string_free(text, FALSE));
}

static const char *replaced(struct world *w, const char *text, const char *old, const char *new)
{
    GString *result = g_string_new(text);

    assert_true(g_string_replace(result, old, new, 0) > 0);
    return world_keep(w, g_string_free(result, FALSE));
}

static struct caller *start_with_three_pages(struct world *w)
{
    struct caller *terminal = world_terminal(w, NULL);

    adopt(w, "MEMORY.md", numbered(w, "note", 1, 450), w->now);
    finish_adopting(w);
    assert_string_equal(list(w, terminal, ""), "MEMORY-2.md MEMORY-3.md MEMORY.md");
    return terminal;
}

static const char *notes(struct world *w)
{
    g_autoptr(GBytes) whole = index_whole_text(w->folder, NULL);

    return world_keep(w, bytes_to_text(whole));
}

static void one_editor_changes_a_word_on_each_of_two_pages(void **state)
{
    struct world *w = *state;
    struct caller *vim = world_run(w, start_with_three_pages(w), "vim");
    const char *expected = replaced(w, notes(w), "note 200.", "NOTE 200.");

    put(w, vim, "MEMORY-2.md", replaced(w, get(w, vim, "MEMORY-2.md"), "note 200.", "NOTE 200."));

    const char *index = get(w, vim, "MEMORY.md");
    world_wait(w, 3 * SECOND);
    put(w, vim, "MEMORY.md", replaced(w, index, "note 7.", "NOTE 7."));
    assert_string_equal(notes(w), replaced(w, expected, "note 7.", "NOTE 7."));
    assert_contains(cat(w, vim, "MEMORY-2.md"), "NOTE 200.");
}

static void a_slow_loop_over_the_pages_meets_every_line_once(void **state)
{
    static const char *const pages[] = {"MEMORY-2.md", "MEMORY.md", "MEMORY-3.md"};
    struct world *w = *state;
    struct caller *terminal = start_with_three_pages(w);

    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
        struct caller *sed = world_run(w, terminal, "sed");

        put(w, sed, pages[i], replaced(w, get(w, sed, pages[i]), "- note ", "- note note "));
        world_wait(w, DAY);
        put(w, terminal, "topic.md", pages[i]);
        erase(w, terminal, "topic.md");
        world_restart(w);
    }
    assert_string_equal(notes(w), numbered(w, "note note", 1, 450));
}

static void generated_lines_that_are_edited_stay_on_their_page(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    for (guint i = 0; i < 500; i++)
        adopt(w, world_keep(w, g_strdup_printf("t%03u.md", i)), "Old.\n", w->now);
    for (guint number = 3; number > 1; number--) {
        const char *name = world_keep(w, g_strdup_printf("MEMORY-%u.md", number));
        const char *edited = replaced(w, cat(w, a, name), "Old.", "New.");

        put(w, a, name, edited);
        assert_string_equal(strstr(cat(w, a, name), "- [t"), strstr(edited, "- [t"));
    }
    assert_lacks(cat(w, a, "MEMORY.md"), "New.");
}

static void pages_are_joined_by_the_next_topic_and_not_by_an_edit(void **state)
{
    struct world *w = *state;
    struct caller *terminal = start_with_three_pages(w);

    put(w, terminal, "MEMORY-2.md", "");
    put(w, terminal, "MEMORY.md", "- kept\n");
    assert_string_equal(list(w, terminal, ""), "MEMORY-3.md MEMORY.md");
    assert_contains(cat(w, terminal, "MEMORY.md"), "(MEMORY-3.md)");
    put(w, terminal, "topic.md", "A fact.\n");
    assert_string_equal(list(w, terminal, ""), "MEMORY.md topic.md");
    assert_contains(cat(w, terminal, "MEMORY.md"), "- note 450.");
}

static void a_pin_brings_its_line_to_the_front_and_moves_no_other(void **state)
{
    struct world *w = *state;
    struct caller *terminal = start_with_three_pages(w);
    const char *second = cat(w, terminal, "MEMORY-2.md"), *third = cat(w, terminal, "MEMORY-3.md");

    put(w, terminal, "MEMORY-3.md", replaced(w, third, "note 440.", "note 440. <!-- pin -->"));
    assert_contains(cat(w, terminal, "MEMORY.md"), "note 440.");
    assert_string_equal(cat(w, terminal, "MEMORY-2.md"), second);
}

static void one_sed_that_outgrows_the_index_meets_every_line_once(void **state)
{
    static const char *const pages[] = {"MEMORY.md", "MEMORY-2.md", "MEMORY-3.md"};
    struct world *w = *state;
    struct caller *sed = world_run(w, start_with_three_pages(w), "sed");
    const char *expected = replaced(w, notes(w), "- note ", "- checked\n- note ");

    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++)
        put(w, sed, pages[i], replaced(w, get(w, sed, pages[i]), "- note ", "- checked\n- note "));
    assert_string_equal(notes(w), expected);
}

static void pages_that_are_put_on_the_index_and_then_removed_lose_no_note(void **state)
{
    struct world *w = *state;
    struct caller *terminal = start_with_three_pages(w);
    const char *first = cat(w, terminal, "MEMORY.md"), *second = cat(w, terminal, "MEMORY-2.md");
    const char *third = cat(w, terminal, "MEMORY-3.md");

    put(w, world_run(w, terminal, "mv"), "MEMORY.md",
        world_keep(w, g_strconcat(first, second, third, NULL)));
    assert_string_equal(notes(w), numbered(w, "note", 1, 450));
    erase(w, world_run(w, terminal, "rm"), "MEMORY-2.md");
    erase(w, world_run(w, terminal, "rm"), "MEMORY-3.md");
    world_wait(w, MINUTE);
    assert_string_equal(notes(w), numbered(w, "note", 1, 450));

    put(w, world_run(w, terminal, "mv"), "MEMORY.md",
        world_keep(w, g_strconcat(second, third, first, NULL)));
    assert_int_equal(strlen(notes(w)), strlen(numbered(w, "note", 1, 450)));
}

static void a_sed_over_all_pages_makes_no_note_of_a_repeated_heading_or_a_link(void **state)
{
    static const char *const pages[] = {"MEMORY-2.md", "MEMORY-3.md", "MEMORY.md"};
    struct world *w = *state;
    struct caller *terminal = world_terminal(w, NULL);
    const char *text = world_keep(w, g_strconcat("## Old\n", numbered(w, "note", 1, 450), NULL));

    put(w, terminal, "MEMORY.md", text);
    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
        struct caller *sed = world_run(w, terminal, "sed");

        put(w, sed, pages[i],
            replaced(w, replaced(w, get(w, sed, pages[i]), "## Old", "## New"), "\n- ", "\n* "));
    }
    assert_string_equal(notes(w),
                        replaced(w, replaced(w, text, "## Old", "## New"), "\n- ", "\n* "));
}

static void a_filter_is_compared_with_what_it_read_however_long_ago(void **state)
{
    struct world *w = *state;
    struct caller *a = world_terminal(w, NULL), *b = world_named(w, "b", NULL);

    put(w, b, "log.md", "one\ntwo\n");
    get(w, world_run(w, a, "sed"), "log.md");
    append(w, b, "log.md", "from b\n");
    get(w, world_run(w, a, "diff"), "log.md");
    world_wait(w, 40 * DAY);
    world_restart(w);
    put(w, world_run(w, a, "mv"), "log.md", "first\ntwo\n");
    assert_string_equal(cat(w, b, "log.md"), "first\ntwo\nfrom b\n");
}

static void a_copy_that_comes_back_changed_is_an_edit_and_unchanged_a_restore(void **state)
{
    struct world *w = *state;
    struct caller *a = world_terminal(w, NULL), *b = world_named(w, "b", NULL);

    put(w, b, "MEMORY.md", "- one\n");
    get(w, world_run(w, a, "cp"), "MEMORY.md");
    append(w, b, "MEMORY.md", "- from b\n");
    cat(w, a, "MEMORY.md");
    put(w, world_run(w, a, "cp"), "MEMORY.md", "- first\n");
    assert_string_equal(notes(w), "- first\n- from b\n");

    const char *backup = get(w, world_run(w, a, "cp"), "MEMORY.md");
    append(w, b, "MEMORY.md", "- a mistake\n");
    put(w, world_run(w, a, "cp"), "MEMORY.md", backup);
    assert_string_equal(notes(w), backup);
}

static void pages_that_git_cleans_away_take_no_note_that_its_index_has(void **state)
{
    static const char *const pages[] = {"MEMORY-2.md", "MEMORY-3.md"};
    struct world *w = *state;
    struct caller *git = world_run(w, start_with_three_pages(w), "git");

    erase(w, git, "MEMORY.md");
    put(w, git, "MEMORY.md", numbered(w, "note", 1, 450));
    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
        assert_string_equal(notes(w), numbered(w, "note", 1, 450));
        erase(w, git, pages[i]);
        world_wait(w, MINUTE);
    }
    assert_string_equal(notes(w), numbered(w, "note", 1, 450));
    assert_string_equal(list(w, git, ""), "MEMORY.md");
}

static void pages_deleted_outside_take_all_their_notes(void **state)
{
    static const char *const pages[] = {"MEMORY.md", "MEMORY-3.md", "MEMORY-2.md"};
    struct world *w = *state;
    struct caller *terminal = start_with_three_pages(w);
    const char *texts[G_N_ELEMENTS(pages)];

    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++)
        texts[i] = cat(w, terminal, pages[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autoptr(GBytes) base = bytes_from_text(texts[i]);

        assert_true(
            tree_import(w->folder, &(struct tree_import){pages[i], .base = base}, w->now, NULL));
    }
    assert_string_equal(notes(w), "");
}

static void a_removal_that_is_rolled_back_removals_nothing(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "MEMORY.md", "- one\n");
    assert_true(db_begin(w->db, DB_DURABLE, NULL));
    erase(w, a, "MEMORY.md");
    assert_false(db_end(w->db, FALSE, NULL));
    assert_true(exists(w, a, "MEMORY.md"));
    world_wait(w, MINUTE);
    assert_string_equal(notes(w), "- one\n");
}

static void a_write_that_is_rolled_back_leaves_the_removal_before_it(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "MEMORY.md", "- one\n");
    erase(w, a, "MEMORY.md");
    assert_true(db_begin(w->db, DB_DURABLE, NULL));
    put(w, a, "MEMORY.md", "- one\n- two\n");
    assert_false(db_end(w->db, FALSE, NULL));
    world_wait(w, MINUTE);
    assert_string_equal(notes(w), "");
}

static void a_step_back_of_the_clock_ends_the_two_seconds(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL), *b = world_named(w, "b", NULL);

    put(w, a, "MEMORY.md", "- one\n");
    append(w, b, "MEMORY.md", "- two\n");
    assert_string_equal(get(w, a, "MEMORY.md"), "- one\n");
    w->now -= 60 * MINUTE;
    assert_string_equal(get(w, a, "MEMORY.md"), "- one\n- two\n");
    erase(w, a, "MEMORY.md");
    w->now -= 60 * MINUTE;
    tree_tick(w->tree, w->now);
    assert_false(exists(w, b, "MEMORY.md"));
}

#define LINE "- [Deploy](deploy.md) — my hook\n"

static void the_line_of_a_deleted_topic_is_stored_beside_the_index(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "deploy.md", "Port 80.\n");
    put(w, a, "MEMORY.md", "# Memory\n" LINE);
    erase(w, a, "deploy.md");
    assert_string_equal(list(w, a, ""), "MEMORY.md");
    assert_string_equal(stored_text(w, "MEMORY.md.hidden"), LINE);
    assert_int_equal(try_put(w, a, "MEMORY.md.hidden", "mine"), EPERM);

    put(w, a, "deploy.md", "Port 443.\n");
    assert_string_equal(cat(w, a, "MEMORY.md"), "# Memory\n" LINE);
    assert_stored(w, "MEMORY.md deploy.md");

    erase(w, a, "deploy.md");
    erase(w, a, "MEMORY.md");
    world_wait(w, MINUTE);
    assert_stored(w, "");
}

static void a_rebuilt_store_has_that_line_for_when_the_topic_is_back(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    adopt(w, "MEMORY.md", "# Memory\n", w->now);
    adopt(w, "MEMORY.md.hidden", LINE, w->now);
    finish_adopting(w);
    assert_string_equal(cat(w, a, "MEMORY.md"), "# Memory\n");
    put(w, a, "deploy.md", "Port 80.\n");
    assert_string_equal(cat(w, a, "MEMORY.md"), "# Memory\n" LINE);
}

static void a_topic_is_no_conflict_file_by_its_name_alone(void **state)
{
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "git.conflict-resolution.md", "---\nname: rebasing\ntype: project\n---\nTheirs.\n");
    assert_lacks(cat(w, a, "MEMORY.md"), "Conflict:");
    put(w, a, "git.md", "---\nname: git\ntype: project\n---\nSign.\n");
    assert_lacks(cat(w, a, "MEMORY.md"), "Conflict:");
    assert_contains(cat(w, a, "MEMORY.md"), "(git.conflict-resolution.md)");

    adopt(w, "deploy.conflict-laptop.md", "# Deploy\nUse the script, on port 80.\n", w->now);
    cat(w, a, "MEMORY.md");
    adopt(w, "deploy.md", "# Deploy\nUse the script, on port 443.\n", w->now);
    assert_contains(cat(w, a, "MEMORY.md"), "same lines of deploy.md");
}

static void another_folders_page_can_be_copied_in_again_after_its_deletion(void **state)
{
    const char *page = "<!-- batonfs: mark=0c1d2e3f page=2 -->\n- theirs\n";
    struct world *w = *state;
    struct caller *a = world_named(w, "a", NULL);

    put(w, a, "MEMORY-2.md", page);
    erase(w, a, "MEMORY.md");
    world_wait(w, MINUTE);
    assert_string_equal(notes(w), "");
    put(w, a, "MEMORY-2.md", page);
    put(w, a, "MEMORY-2.md", page);
    assert_string_equal(notes(w), "- theirs\n");
}

static void renaming_a_topic_leaves_the_newest_note_the_newest(void **state)
{
    struct world *w = *state;
    struct caller *terminal = start_with_three_pages(w);

    put(w, terminal, "deploy.md", "Port 80.\n");
    world_wait(w, DAY);
    append(w, terminal, "MEMORY.md", LINE "- the newest\n");
    world_wait(w, DAY);
    move(w, terminal, "deploy.md", "ports.md");
    w->settings.index_lines = 40;
    world_restart(w);
    assert_contains(cat(w, terminal, "MEMORY.md"), "- the newest");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        memory_test(one_editor_changes_a_word_on_each_of_two_pages),
        memory_test(a_slow_loop_over_the_pages_meets_every_line_once),
        memory_test(generated_lines_that_are_edited_stay_on_their_page),
        memory_test(pages_are_joined_by_the_next_topic_and_not_by_an_edit),
        memory_test(a_pin_brings_its_line_to_the_front_and_moves_no_other),
        memory_test(one_sed_that_outgrows_the_index_meets_every_line_once),
        memory_test(pages_that_are_put_on_the_index_and_then_removed_lose_no_note),
        memory_test(a_sed_over_all_pages_makes_no_note_of_a_repeated_heading_or_a_link),
        memory_test(a_filter_is_compared_with_what_it_read_however_long_ago),
        memory_test(a_copy_that_comes_back_changed_is_an_edit_and_unchanged_a_restore),
        memory_test(pages_that_git_cleans_away_take_no_note_that_its_index_has),
        memory_test(pages_deleted_outside_take_all_their_notes),
        memory_test(a_removal_that_is_rolled_back_removals_nothing),
        memory_test(a_write_that_is_rolled_back_leaves_the_removal_before_it),
        memory_test(a_step_back_of_the_clock_ends_the_two_seconds),
        memory_test(the_line_of_a_deleted_topic_is_stored_beside_the_index),
        memory_test(a_rebuilt_store_has_that_line_for_when_the_topic_is_back),
        memory_test(a_topic_is_no_conflict_file_by_its_name_alone),
        memory_test(another_folders_page_can_be_copied_in_again_after_its_deletion),
        memory_test(renaming_a_topic_leaves_the_newest_note_the_newest),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
