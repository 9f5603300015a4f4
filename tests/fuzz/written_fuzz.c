/*
 * What is written to lessons, decisions, questions, claims or a checkpoint reads back as it meant.
 */
#include "fs/baton/format/checkpoint.h"
#include "fs/baton/format/claims.h"
#include "fs/baton/format/decisions.h"
#include "fs/baton/format/journal_edit.h"
#include "fs/baton/format/path_glob.h"
#include "fs/baton/format/questions.h"
#include "fuzz.h"
#include "store/text/utf8.h"

/* No text hides a decision or forges another's number, and the view written back adds nothing. */
static void check_decisions(GBytes *input)
{
    g_autoptr(GPtrArray) entries = journal_split(input, NULL);
    g_autoptr(Journal) journal = journal_new();
    GString *lines = g_string_new(DECISIONS_PREAMBLE);

    for (guint i = 0; i < entries->len; i++)
        decisions_append(lines, entries->pdata[i], &(struct decision_stamp){i + 1, 0, "a", "main"},
                         journal);

    g_autoptr(GBytes) file = g_string_free_to_bytes(lines);
    journal_add_file(journal, file, NULL, 0);
    decisions_settle(journal);
    g_assert_cmpuint(journal->entries->len, ==, entries->len);
    g_assert_cmpuint(decisions_last_number(file), ==, entries->len);

    g_autoptr(GBytes) shown = journal_render(journal, "Decisions", "app");
    g_autoptr(GPtrArray) again = journal_split(shown, shown);
    g_assert_cmpuint(again->len, ==, 0);
}

/* Whatever the file holds, deleting the entries of its view changes it and adds nothing. */
static void check_edit(GBytes *input)
{
    g_autoptr(GBytes) kept = text_decode(input, NULL);
    g_autoptr(GBytes) title = bytes_from_text("# Lessons for app\n");
    g_autoptr(Journal) journal = journal_new();
    g_auto(JournalEdit) edit = {0};

    journal_add_file(journal, kept, NULL, 0);

    g_autoptr(GBytes) shown = journal_render(journal, "Lessons", "app");
    journal_edit_find(&edit, shown, shown, title);

    g_autoptr(GBytes) left = journal_edit_apply(&edit, kept);
    g_assert_cmpuint(edit.added->len, ==, 0);
    g_assert_true(journal->entries->len == 0 || !g_bytes_equal(left, kept));
}

static void check_answers(GBytes *input)
{
    g_autoptr(GPtrArray) answers = answers_parse(input, NULL);

    for (guint i = 0; i < answers->len; i++) {
        const struct answer *answer = answers->pdata[i];
        g_autofree char *lines = answer->question ? answers_format(answer, G_MAXSIZE) : NULL;

        if (lines)
            fuzz_assert_printable(lines, "\n\t");
    }
}

static void check_claims(GBytes *input)
{
    g_autoptr(GPtrArray) lines = claim_lines_parse(input, "/root", NULL);
    const char *last = "a/*.c";

    for (guint i = 0; lines && i < lines->len; i++) {
        const char *pattern = ((const struct claim_line *)lines->pdata[i])->pattern;

        if (!pattern)
            continue;
        g_assert_false(*pattern == '/' || g_str_has_prefix(pattern, "../"));
        g_assert_true(path_glob_overlaps(pattern, "**"));
        g_assert_cmpint(path_glob_overlaps(pattern, last), ==, path_glob_overlaps(last, pattern));
        path_glob_covers(pattern, last);
        last = pattern;
    }
}

/* No start of a text that is taken whole is refused. */
static void check_checkpoint(GBytes *input)
{
    g_autofree char *state = NULL;
    gsize size = g_bytes_get_size(input);
    g_autoptr(GBytes) start = g_bytes_new_from_bytes(input, 0, fuzz_number(input, 0, (guint)size));

    if (!checkpoint_merge_fields(&state, input, NULL))
        return;

    g_autofree char *text =
        checkpoint_markdown(&(struct checkpoint){"id", state, .folder = ""}, FALSE);
    fuzz_assert_printable(text, "\n\t");
    g_assert_true(checkpoint_check_start(start, NULL));
}

void fuzz_one(GBytes *input)
{
    check_decisions(input);
    check_edit(input);
    check_answers(input);
    check_claims(input);
    check_checkpoint(input);
}
