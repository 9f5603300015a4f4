/* What stays on an index that is over its limits, and where the rest goes. */
#include "support/index_folder.h"

static void add_topics(struct folder *folder, guint count)
{
    for (guint i = 0; i < count; i++) {
        g_autofree char *path = g_strdup_printf("t%05u.md", i);

        folder_add_topic(folder, path);
    }
}

static struct index_topic *topic_at(struct folder *folder, guint at)
{
    return &g_array_index(folder->source.topics, struct index_topic, at);
}

static struct folder *sample_with(const char *before, const char *after)
{
    g_autofree char *sample = folder_sample_notes(60, 10);
    g_autofree char *notes = g_strconcat(before, sample, after, NULL);

    return folder_new(notes);
}

static char *repeat(const char *before, const char *text, guint count, const char *after)
{
    GString *out = g_string_new(before);

    for (guint i = 0; i < count; i++)
        g_string_append(out, text);
    return g_string_free(g_string_append(out, after), FALSE);
}

static void every_line_and_topic_is_on_the_index_or_a_page_that_it_links(void **state)
{
    g_autofree char *notes = folder_sample_notes(100, 10);
    g_autoptr(Folder) folder = folder_new(notes);
    g_autofree char *all = NULL, *index = NULL;

    add_topics(folder, 300);
    folder_assert_assembles(folder);
    all = folder_read_all(folder);
    index = folder_read(folder, 1);
    assert_in_range(folder_text_count(index, "\n"), 178, 180);
    for (guint i = 0; i < 300; i++)
        assert_int_equal(folder_text_count(all, topic_at(folder, i)->path), 1);
    for (guint i = 1; i < folder->pages->len; i++) {
        const struct index_page *page = folder->pages->pdata[i];
        g_autofree char *link = g_strdup_printf("](MEMORY-%u.md) — ", page->number);
        g_autofree char *text = bytes_to_text(page->text);

        assert_contains(index, link);
        assert_true(folder_text_count(text, "\n") <= 200);
    }
}

static void paging_starts_one_line_past_the_limit(void **state)
{
    g_autofree char *notes = folder_sample_notes(20, 8);
    g_autoptr(Folder) folder = folder_new(notes);

    folder_render(folder);
    assert_int_equal(folder->pages->len, 1);
    folder->source.max_lines--;
    folder_render(folder);
    assert_int_equal(folder->pages->len, 2);
}

static void characters_are_counted_in_utf16_units(void **state)
{
    g_autofree char *chinese = repeat("- ", "记", 200, "\n");
    g_autofree char *astral = repeat("- ", "𠮷", 200, "\n");
    g_autofree char *fitting = repeat("", chinese, 120, "");
    g_autofree char *too_long = repeat("", astral, 120, "");
    g_autoptr(Folder) whole = folder_new(fitting);
    g_autoptr(Folder) paged = folder_new(too_long);

    folder_render(whole);
    assert_int_equal(whole->pages->len, 1);
    folder_assert_assembles(paged);
    assert_true(paged->pages->len > 1);
}

static void pinned_personal_and_newest_topics_stay_among_five_hundred(void **state)
{
    g_autoptr(Folder) folder = sample_with("", "");
    g_autofree char *index = NULL;

    add_topics(folder, 500);
    topic_at(folder, 3)->pinned = TRUE;
    topic_at(folder, 4)->personal = TRUE;
    index = folder_read(folder, 1);
    assert_contains(index, "(t00003.md)");
    assert_contains(index, "(t00004.md)");
    assert_contains(index, "(t00499.md)");
    assert_contains(index, "- fact 0.0\n");
    assert_lacks(index, "(t00005.md)");
}

static void a_link_line_ranks_as_its_topic_does(void **state)
{
    g_autoptr(Folder) folder =
        sample_with("", "## Links\n- [x](t00000.md)\n- other\n## Tied\n- [y](t00001.md)\n");
    g_autofree char *index = NULL;

    add_topics(folder, 2);
    topic_at(folder, 0)->personal = TRUE;
    topic_at(folder, 0)->mtime = -1;
    topic_at(folder, 1)->mtime = 0;
    index = folder_read(folder, 1);
    assert_contains(index, "## Links\n- [x](t00000.md)\n");
    assert_contains(index, "## Tied\n- [y](t00001.md)\n");
}

static void pins_hold_a_note_or_a_section_with_its_headings(void **state)
{
    g_autoptr(Folder) folder = sample_with("", "# Top\n## A\n- loose\n- inline <!-- pin -->\n"
                                               "<!-- pin -->\n- below\n\n<!-- pin -->\n"
                                               "## B\n- all\n### Deeper\n- too\n"
                                               "## C\n- after\n```\n<!-- pin -->\n```\n");
    g_autofree char *index = NULL, *all = NULL;

    folder_edit(folder, 1, "## Section 0\n", "## Section 0\n- new\n");
    folder->source.max_lines = 21;
    index = folder_read(folder, 1);
    all = folder_read_all(folder);
    assert_contains(index, "# Top\n## A\n- inline <!-- pin -->\n<!-- pin -->\n- below\n\n"
                           "<!-- pin -->\n## B\n- all\n### Deeper\n- too\n");
    assert_lacks(index, "```");
    assert_contains(all, "# Top (continued)\n## A (continued)\n- loose\n");
    folder_assert_assembles(folder);
}

static void sections_move_whole_and_the_last_changed_stays(void **state)
{
    g_autoptr(Folder) folder = sample_with("---\ntitle: x\n---\n", "");
    g_autofree char *index = NULL, *all = NULL;

    folder_edit(folder, 3, "- fact 30.5\n", "- changed\n");
    index = folder_read(folder, 1);
    all = folder_read_all(folder);
    assert_true(g_str_has_prefix(index, "---\ntitle: x\n---\n## Section 0\n"));
    assert_contains(index, "## Section 30\n- fact 30.0\n");
    assert_lacks(all, "(continued)");
}

static void a_long_list_keeps_its_newest_items_in_front(void **state)
{
    g_autofree char *notes = folder_sample_notes(1, 1000);
    g_autoptr(Folder) folder = folder_new(notes);
    g_autofree char *index = NULL, *page = NULL;

    folder_edit(folder, 1, "shorten this file.\n", "shorten this file.\n- newest\n");
    index = folder_read(folder, 1);
    page = folder_read(folder, 2);
    assert_contains(index, "- newest\n");
    assert_contains(page, " -->\n## Section 0 (continued)\n- fact");
    assert_contains(index, "(MEMORY-2.md) — Section 0, fact 0.");
}

static void a_paragraph_is_cut_but_code_and_tables_never(void **state)
{
    g_autofree char *code = repeat("```\n", "code\n", 300, "```\n");
    g_autofree char *table = repeat("| a |\n|---|\n", "| b |\n", 190, "\n");
    g_autofree char *prose = repeat("", "a fact\n", 300, "\n");
    g_autofree char *notes = g_strconcat(prose, code, table, NULL);
    g_autoptr(Folder) folder = folder_new(notes);
    g_autofree char *index = folder_read(folder, 1);
    g_autofree char *all = folder_read_all(folder);
    g_autofree char *code_page = g_strconcat(" -->\n", code, "<!--", NULL);

    assert_true(folder_text_count(index, "a fact\n") > 100);
    assert_contains(all, code_page);
    assert_contains(all, table);
}

static void the_index_says_what_its_pages_hold_and_skips_taken_numbers(void **state)
{
    g_autofree char *notes = folder_sample_notes(17, 10);
    g_autoptr(Folder) folder = folder_new(notes);
    g_autofree char *index = NULL;

    g_hash_table_add(folder->source.taken, GUINT_TO_POINTER(2));
    index = folder_read(folder, 1);
    assert_contains(index, "## More memory, not loaded (3 sections)\n");
    assert_contains(index, "- [MEMORY-3.md](MEMORY-3.md) — Section 14, Section 15, Section 16\n");
    assert_lacks(index, "MEMORY-2.md");
}

static void a_new_note_in_front_leaves_the_pages_as_they_are(void **state)
{
    g_autoptr(Folder) folder = sample_with("", "");
    g_autofree char *before = folder_read_all(folder);
    g_autofree char *after = NULL;

    folder_edit(folder, 1, "- fact 0.1\n", "- fact 0.1\n- new\n");
    after = folder_read_all(folder);
    assert_string_equal(strstr(before, "page=2"), strstr(after, "page=2"));
}

static void a_new_topic_changes_few_of_many_pages(void **state)
{
    g_autoptr(Folder) folder = folder_new("");
    guint changed = 0;

    add_topics(folder, 3000);
    folder_render(folder);
    assert_true(folder->pages->len > 15);
    for (guint round = 0; round < 20; round++) {
        g_autoptr(GPtrArray) before = g_ptr_array_ref(folder->pages);
        g_autofree char *path = g_strdup_printf("a%u.md", round);

        folder_add_topic(folder, path)->mtime = 0;
        folder_render(folder);
        for (guint i = 1; i < MIN(before->len, folder->pages->len); i++)
            changed += !g_bytes_equal(((struct index_page *)before->pdata[i])->text,
                                      ((struct index_page *)folder->pages->pdata[i])->text);
    }
    assert_in_range(changed, 20, 3 * 20);
}

static void the_room_that_long_lines_leave_goes_to_the_newest_that_fit(void **state)
{
    g_autoptr(Folder) folder = folder_new("");
    g_autofree char *wordy = repeat("", "word ", 39, "end");
    g_autofree char *index = NULL;
    guint oldest_long = 399;

    add_topics(folder, 400);
    for (guint i = 100; i < 400; i++) {
        g_autofree char *path = g_strdup(topic_at(folder, i)->path);

        index_topic_clear(topic_at(folder, i));
        index_topic_init(topic_at(folder, i), path, "", wordy);
    }
    index = folder_read(folder, 1);
    while (strstr(index, topic_at(folder, oldest_long - 1)->line))
        oldest_long--;
    assert_int_equal(folder_text_count(index, wordy), 400 - oldest_long);
    assert_in_range(oldest_long, 300, 330);
    assert_contains(index, "(t00099.md)");
    assert_lacks(index, "(t00090.md)");
}

static void long_lines_fill_nine_tenths_of_the_characters(void **state)
{
    g_autofree char *line = repeat("- ", "word ", 40, "\n");
    g_autofree char *notes = repeat("", line, 150, "");
    g_autoptr(Folder) folder = folder_new(notes);
    g_autofree char *index = folder_read(folder, 1);

    assert_in_range(g_utf8_strlen(index, -1), 22000, 22500);
    assert_in_range(folder_text_count(index, line), 100, 110);
}

static void sections_fill_the_index_and_all_that_moved_are_named_whole(void **state)
{
    g_autoptr(GString) notes = g_string_new(NULL);

    for (guint i = 0; i < 60; i++) {
        g_autofree char *facts = repeat("", "- a fact\n", 1 + i * 7 % 40, "\n");

        g_string_append_printf(notes, "## How service %u is deployed to the staging cluster\n%s", i,
                               facts);
    }

    g_autoptr(Folder) folder = folder_new(notes->str);
    g_autofree char *index = folder_read(folder, 1);
    assert_in_range(folder_text_count(index, "\n"), 175, 180);
    for (guint i = 0; i < 60; i++) {
        g_autofree char *title =
            g_strdup_printf("How service %u is deployed to the staging cluster", i);

        assert_contains(index, title);
    }
    assert_lacks(index, ", +");
}

static void a_section_is_cut_rather_than_leave_a_wide_gap(void **state)
{
    g_autofree char *notes = folder_sample_notes(30, 20);
    g_autoptr(Folder) folder = folder_new(notes);
    g_autofree char *index = folder_read(folder, 1);
    g_autofree char *all = folder_read_all(folder);

    assert_in_range(folder_text_count(index, "\n"), 178, 180);
    assert_int_equal(folder_text_count(all, "(continued)"), 1);
}

static void a_line_or_section_that_says_it_is_superseded_moves_first(void **state)
{
    g_autoptr(Folder) folder =
        sample_with("- [a](t00000.md) — SUPERSEDED by b\n- Superseded: use make\n"
                    "- We left Jenkins (superseded).\n## CI (superseded)\n- old way\n",
                    "");
    g_autofree char *page = NULL;

    add_topics(folder, 1);
    page = folder_read(folder, 2);
    assert_contains(page,
                    "SUPERSEDED by b\n- Superseded: use make\n## CI (superseded)\n- old way\n");
}

static void many_notices_leave_room_for_notes(void **state)
{
    g_autoptr(Folder) folder = sample_with("", "");
    g_autofree char *index = NULL, *all = NULL;

    for (guint i = 0; i < 400; i++)
        g_ptr_array_add(folder->source.notices, g_strdup_printf("Conflict %u.", i));
    index = folder_read(folder, 1);
    all = folder_read_all(folder);
    assert_contains(index, "Conflict 0.\n");
    assert_contains(index, "- fact 0.0\n");
    assert_contains(all, "Conflict 399.\n");
}

static void pages_grow_so_that_their_links_stay_a_fifth_of_the_index(void **state)
{
    g_autofree char *notes = folder_sample_notes(5000, 18);
    g_autoptr(Folder) folder = folder_new(notes);

    add_topics(folder, 10000);
    folder_assert_assembles(folder);
    assert_in_range(folder->pages->len - 1, 2, 180 / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_and_topic_is_on_the_index_or_a_page_that_it_links),
        cmocka_unit_test(paging_starts_one_line_past_the_limit),
        cmocka_unit_test(characters_are_counted_in_utf16_units),
        cmocka_unit_test(pinned_personal_and_newest_topics_stay_among_five_hundred),
        cmocka_unit_test(a_link_line_ranks_as_its_topic_does),
        cmocka_unit_test(pins_hold_a_note_or_a_section_with_its_headings),
        cmocka_unit_test(sections_move_whole_and_the_last_changed_stays),
        cmocka_unit_test(a_long_list_keeps_its_newest_items_in_front),
        cmocka_unit_test(a_paragraph_is_cut_but_code_and_tables_never),
        cmocka_unit_test(the_index_says_what_its_pages_hold_and_skips_taken_numbers),
        cmocka_unit_test(a_new_note_in_front_leaves_the_pages_as_they_are),
        cmocka_unit_test(a_new_topic_changes_few_of_many_pages),
        cmocka_unit_test(the_room_that_long_lines_leave_goes_to_the_newest_that_fit),
        cmocka_unit_test(long_lines_fill_nine_tenths_of_the_characters),
        cmocka_unit_test(sections_fill_the_index_and_all_that_moved_are_named_whole),
        cmocka_unit_test(a_section_is_cut_rather_than_leave_a_wide_gap),
        cmocka_unit_test(a_line_or_section_that_says_it_is_superseded_moves_first),
        cmocka_unit_test(many_notices_leave_room_for_notes),
        cmocka_unit_test(pages_grow_so_that_their_links_stay_a_fifth_of_the_index),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
