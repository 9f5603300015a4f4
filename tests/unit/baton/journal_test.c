/* Edits of lessons.md and decisions.md, and decisions that share a number. */
#include "fs/baton/format/decisions.h"
#include "fs/baton/format/journal_edit.h"
#include "test.h"

#define TITLE "# Notes for app\n"
#define STAMP " (2024-01-01 10:00, a, main): "
#define FIRST "- #1" STAMP "Use C\n"
#define TABS "- #2" STAMP "Use tabs\n"
#define UTC "- #2" STAMP "Use UTC\n"

static struct journal *load(const char *kept)
{
    g_autoptr(GBytes) bytes = bytes_from_text(kept);
    struct journal *journal = journal_new();

    journal_add_file(journal, bytes, NULL, 0);
    decisions_settle(journal);
    return journal;
}

static GBytes *view_of(const char *kept)
{
    g_autoptr(Journal) journal = load(kept);

    return journal_render(journal, "Notes", "app");
}

/*
 * `before` is what the file held when the writer read the view, or NULL if that is not known.
 * `expected` is the file after the write, and then "+ ENTRY" for each that is left to add.
 */
static void assert_edit(const char *before, const char *kept, const char *text,
                        const char *expected)
{
    g_autoptr(GBytes) served = before ? view_of(before) : NULL;
    g_autoptr(GBytes) current = view_of(kept);
    g_autoptr(GBytes) file = bytes_from_text(kept);
    g_autoptr(GBytes) written = bytes_from_text(text);
    g_auto(JournalEdit) edit = {0};

    journal_edit_find(&edit, served, current, written);

    g_autoptr(GBytes) result = journal_edit_apply(&edit, file);
    g_autofree char *left = bytes_to_text(result);
    g_autoptr(GString) all = g_string_new(left);
    for (guint i = 0; i < edit.added->len; i++)
        g_string_append_printf(all, "+ %s\n", (const char *)edit.added->pdata[i]);
    assert_string_equal(all->str, expected);
}

static void edit_changes_its_lines_and_keeps_what_came_meanwhile(void **state G_GNUC_UNUSED)
{
    assert_edit("- Use npm\n- Lint\n- Rebase\n", "- Use npm\n- Lint\n- Rebase\n- Meanwhile\n",
                TITLE "- Test it\n- Rebase\n- Use pnpm\n",
                "- Use pnpm\n- Rebase\n- Meanwhile\n+ Test it\n");
}

static void stale_text_brings_back_nothing_that_another_removed(void **state G_GNUC_UNUSED)
{
    assert_edit("- Lint\n- Rebase\n", "- Rebase\n", TITLE "- Rebase\n- Lint\n", "- Rebase\n");
}

static void two_changes_of_one_line_both_stay(void **state G_GNUC_UNUSED)
{
    assert_edit("- Use npm\n", "- Use yarn\n", TITLE "- Use pnpm\n", "- Use yarn\n+ Use pnpm\n");
}

static void hidden_repeats_go_with_the_line(void **state G_GNUC_UNUSED)
{
    static const char kept[] = "- 2024-01-01: use npm.\n- Lint\n- 2024-01-02: Use npm\n";

    assert_edit(kept, kept, TITLE "- Lint\n", "- Lint\n");
}

static void case_tells_options_and_code_apart(void **state G_GNUC_UNUSED)
{
    g_autoptr(Journal) journal =
        load("- Use -f\n- Use -F\n- Remove `*.o`\n- Remove `.o`\n- **use** -F.\n");

    assert_int_equal(journal->entries->len, 4);
}

static void changed_entry_keeps_its_form_in_the_file(void **state G_GNUC_UNUSED)
{
    static const char kept[] = "## Deploy on Monday\r\nNever later\r\n```\r\nmake\r\n```\r\n";

    assert_edit(kept, kept, TITLE "- Deploy on Friday: Never later\n",
                "## Deploy on Friday\r\nNever later\r\n```\r\nmake\r\n```\r\n");
}

static void other_bullets_and_line_ends_change_nothing(void **state G_GNUC_UNUSED)
{
    assert_edit("- Lint\n- Rebase\n", "- Lint\n- Rebase\n",
                "\xef\xbb\xbf# Notes for app\r\n\r\n*  Rebase\r\n* Lint ", "- Lint\n- Rebase\n");
}

static void text_that_is_not_from_the_view_only_adds(void **state G_GNUC_UNUSED)
{
    assert_edit("- Lint\n", "- Lint\n", "By mistake\n\n", "- Lint\n+ By mistake\n");
}

static void unknown_start_spares_what_may_be_newer(void **state G_GNUC_UNUSED)
{
    assert_edit(NULL, "- Lint\n- Rebase\n- Meanwhile\n", TITLE "- Rebase\n",
                "- Rebase\n- Meanwhile\n");
}

static void changed_decision_supersedes_its_own_twin(void **state G_GNUC_UNUSED)
{
    assert_edit(TABS UTC, TABS UTC, TITLE "- #2b" STAMP "Local time\n" TABS,
                TABS UTC "+ Local time (supersedes #2b)\n");
}

static void number_of_a_removed_decision_stays_taken(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) left = bytes_from_text(FIRST "<!-- removed: #2 -->\n");

    assert_edit(FIRST TABS, FIRST TABS, TITLE FIRST, FIRST "<!-- removed: #2 -->\n");
    assert_int_equal(decisions_last_number(left), 2);
}

/* Records `entry` as #3 where the file holds `seen`, and shows it after a merge to `merged`. */
static void assert_retires(const char *seen, const char *entry, const char *merged,
                           const char *shown, const char *retired)
{
    g_autoptr(Journal) kept = load(seen);
    g_autoptr(GString) file = g_string_new(merged);

    decisions_append(file, entry, &(struct decision_stamp){3, 0, "b", NULL}, kept);

    g_autoptr(GBytes) view = view_of(file->str);
    g_autofree char *text = bytes_to_text(view);
    g_auto(GStrv) parts = g_strsplit(text, "## Superseded\n", 2);
    assert_contains(parts[0], shown);
    assert_string_equal(parts[1] ? parts[1] : "", retired);
}

static void supersedes_means_the_twin_that_its_writer_saw(void **state G_GNUC_UNUSED)
{
    assert_retires(TABS, "supersedes #2", TABS UTC, ", b): supersedes #2\n", TABS);
    assert_retires(TABS, "supersedes #2", UTC TABS, ", b): supersedes #2b\n",
                   "- #2b" STAMP "Use tabs\n");
    assert_retires(UTC TABS, "supersedes #2", UTC TABS, "supersedes #2\n", UTC);
    assert_retires(FIRST UTC TABS, "Supersedes #2B and #1.", FIRST TABS UTC,
                   "Supersedes #2 and #1.\n", TABS FIRST);
}

static void decision_that_was_mended_by_hand_stays_retired(void **state G_GNUC_UNUSED)
{
    assert_retires("- #2" STAMP "Use tbas\n", "supersedes #2", TABS, "#3", TABS);
}

static void mention_without_a_fingerprint_means_the_nearest_above(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) view = view_of(TABS "- #3" STAMP "supersedes #2\n" UTC);

    assert_bytes_equal(view, TITLE "- #2b" STAMP "Use UTC\n- #3" STAMP "supersedes #2\n"
                                   "\n## Superseded\n" TABS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edit_changes_its_lines_and_keeps_what_came_meanwhile),
        cmocka_unit_test(stale_text_brings_back_nothing_that_another_removed),
        cmocka_unit_test(two_changes_of_one_line_both_stay),
        cmocka_unit_test(hidden_repeats_go_with_the_line),
        cmocka_unit_test(case_tells_options_and_code_apart),
        cmocka_unit_test(changed_entry_keeps_its_form_in_the_file),
        cmocka_unit_test(other_bullets_and_line_ends_change_nothing),
        cmocka_unit_test(text_that_is_not_from_the_view_only_adds),
        cmocka_unit_test(unknown_start_spares_what_may_be_newer),
        cmocka_unit_test(changed_decision_supersedes_its_own_twin),
        cmocka_unit_test(number_of_a_removed_decision_stays_taken),
        cmocka_unit_test(supersedes_means_the_twin_that_its_writer_saw),
        cmocka_unit_test(decision_that_was_mended_by_hand_stays_retired),
        cmocka_unit_test(mention_without_a_fingerprint_means_the_nearest_above),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
