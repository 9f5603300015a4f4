/* Whatever a handoff or a repository's note holds, what the views say of it is safe to print. */
#include "fs/baton/format/handoff_draft.h"
#include "fs/baton/format/handoff_lists.h"
#include "fs/baton/format/numbered_list.h"
#include "fs/baton/format/questions.h"
#include "fs/handoffs/format/lint.h"
#include "fs/handoffs/format/repository.h"
#include "fuzz.h"

/* Takes `text`. */
static void check(GBytes *text)
{
    g_autoptr(GBytes) owned = text;
    g_autofree char *string = bytes_to_text(owned);

    fuzz_assert_printable(string, "\n\t");
}

/* The questions as they are shown hold no answer and nothing stray. */
static void check_questions(const struct outline *outline, GPtrArray *none)
{
    g_autoptr(GArray) questions = g_array_new(FALSE, FALSE, sizeof(struct question));
    gboolean stray;

    questions_collect(questions, outline, "a.md");

    g_autoptr(GBytes) shown = questions_render("app", questions, none);
    g_autoptr(GPtrArray) answers = answers_parse(shown, &stray);
    g_assert_false(stray);
    g_assert_cmpuint(answers->len, ==, 0);
}

static void check_file_names(GBytes *input)
{
    g_autoptr(GPtrArray) names = outline_file_names(input);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < names->len; i++) {
        g_assert_cmpstr(names->pdata[i], !=, "");
        g_assert_true(g_hash_table_add(seen, names->pdata[i]));
    }
}

void fuzz_one(GBytes *input)
{
    g_autoptr(Outline) outline = outline_new(input, NULL);
    g_autoptr(GPtrArray) continued = g_ptr_array_new();
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct handoff_list_row));
    struct handoff_list_row row = {.outline = outline};
    struct handoff_list list = {"app", rows, FALSE};
    g_autoptr(GPtrArray) numbered = g_ptr_array_new();
    struct list_row first = {1,    1,         "a.md",    "/a.md",           "a",
                             NULL, "pending", "pending", .outline = outline};
    struct repo_note note = {"TASK.md", input, 0, 0};
    g_autofree char *task = repo_text_task(&note);
    GDate today = {0};

    check_file_names(input);
    g_ptr_array_add(continued, outline);
    g_array_append_val(rows, row);
    g_ptr_array_add(numbered, &first);
    check(numbered_list_render(&(struct numbered_list){"app", "~", numbered, FALSE}));
    check(handoff_list_changelog(&list));
    check(handoff_draft_render(&(struct handoff_draft){.continued = continued, .answers = none}));
    fuzz_assert_printable(task, "\n\t");
    check_questions(outline, none);
    g_date_set_dmy(&today, 1, G_DATE_MARCH, 2026);
    lint_free(lint_handoff(input, NULL, &today));
}
