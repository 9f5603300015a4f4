#include "fs/baton/format/handoff_lists.h"

#include "store/text/wording.h"
#include "store/text/time_text.h"

#define MAX_SUBJECT_CHARS 120

static GString *start(const struct overview *overview, const char *title)
{
    GString *out = g_string_new(overview->rows->len ? title : "No handoffs for ");

    prose_name(out, overview->project);
    return g_string_append(out, overview->rows->len ? "\n" : ".\n");
}

static GBytes *finish(const struct overview *overview, GString *out)
{
    if (overview->has_more)
        g_string_append(out, "\nOlder handoffs are left out.\n");
    return g_string_free_to_bytes(out);
}

GBytes *overview_list(const struct overview *overview)
{
    GString *out = start(overview, "# Handoffs of ");

    if (overview->rows->len > 0) {
        prose_name(g_string_append(out, "Files are in "), overview->folder);
        g_string_append(out, ". This list consumes nothing.\n\n");
    }
    for (guint i = 0; i < overview->rows->len; i++) {
        const struct overview_row *row = &g_array_index(overview->rows, struct overview_row, i);
        g_autofree char *time = time_text(row->mtime, TIME_FOR_PEOPLE);

        g_string_append_printf(out, "%u. %s | ", i + 1, time);
        prose_name(out, *row->digest->label ? row->digest->label : row->author);
        g_string_append_printf(out, " | %s | ", row->state);
        prose_name(out, row->digest->first_line);
        prose_name(g_string_append(out, " | "), row->name);
        g_string_append_c(out, '\n');
    }
    return finish(overview, out);
}

void overview_append_commits(GString *out, const struct commits *commits)
{
    for (guint i = 0; i < commits->lines->len; i++) {
        prose_abridged(g_string_append(out, "- "), commits->lines->pdata[i], MAX_SUBJECT_CHARS);
        g_string_append_c(out, '\n');
    }
    if (commits->count > commits->lines->len)
        g_string_append_printf(out, "- %s%u earlier commits\n",
                               commits->count >= COMMITS_MAX_COUNTED ? "at least " : "",
                               commits->count - commits->lines->len);
}

/* A handoff that was made from the draft has its commits among what was done. */
static gboolean is_commit(const struct commits *commits, const char *text)
{
    for (guint i = 0; commits && i < commits->lines->len; i++)
        if (strncmp(text, commits->lines->pdata[i], COMMITS_SHORT_ID + 1) == 0)
            return TRUE;
    return FALSE;
}

static void append_items(GString *out, const char *title, const GPtrArray *items,
                         const struct commits *commits)
{
    for (guint i = 0; i < items->len; i++) {
        const struct text_item *item = items_at(items, i);

        if (item->box == BOX_OPEN || is_commit(commits, item->text))
            continue;
        if (title)
            g_string_append_printf(out, "\n### %s\n\n", title);
        title = NULL;
        prose_name(g_string_append(out, "- "), item->text);
        g_string_append_c(out, '\n');
    }
}

GBytes *overview_changelog(const struct overview *overview)
{
    GString *out = start(overview, "# Changelog of ");

    for (guint i = 0; i < overview->rows->len; i++) {
        const struct overview_row *row = &g_array_index(overview->rows, struct overview_row, i);
        GPtrArray *const *items = row->digest->items;
        g_autofree char *date = time_text(row->mtime, TIME_FOR_DATES);

        g_string_append_printf(out, "\n## %s ", date);
        prose_name(out, row->digest->first_line);
        g_string_append_c(out, '\n');
        append_items(out, "Done", items[items[SECTION_DONE]->len ? SECTION_DONE : SECTION_SUMMARY],
                     row->commits);
        append_items(out, "Decided", items[SECTION_DECISIONS], NULL);
        if (row->commits && row->commits->count > 0)
            overview_append_commits(g_string_append(out, "\n### Commits\n\n"), row->commits);
        else if (!row->commits && row->in_git)
            g_string_append(out, "\nCommits: unknown.\n");
    }
    return finish(overview, out);
}
