#include "fs/baton/format/handoff_lists.h"

#include "store/text/time_text.h"
#include "store/text/wording.h"

#define MAX_SUBJECT_CHARS 120

void handoff_list_append_commits(GString *out, const struct commits *commits)
{
    for (guint i = 0; i < commits->lines->len; i++) {
        wording_abridged(g_string_append(out, "- "), commits->lines->pdata[i], MAX_SUBJECT_CHARS);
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
        wording_name(g_string_append(out, "- "), item->text);
        g_string_append_c(out, '\n');
    }
}

GBytes *handoff_list_changelog(const struct handoff_list *list)
{
    GString *out = g_string_new(list->rows->len ? "# Changelog of " : "No handoffs for ");

    wording_name(out, list->project);
    g_string_append(out, list->rows->len ? "\n" : ".\n");
    for (guint i = 0; i < list->rows->len; i++) {
        const struct handoff_list_row *row = &g_array_index(list->rows, struct handoff_list_row, i);
        GPtrArray *const *items = row->outline->items;
        g_autofree char *date = time_text(row->mtime, TIME_FOR_DATES);

        g_string_append_printf(out, "\n## %s ", date);
        wording_name(out, row->outline->first_line);
        g_string_append_c(out, '\n');
        append_items(out, "Done", items[items[SECTION_DONE]->len ? SECTION_DONE : SECTION_SUMMARY],
                     row->commits);
        append_items(out, "Decided", items[SECTION_DECISIONS], NULL);
        if (row->commits && row->commits->count > 0)
            handoff_list_append_commits(g_string_append(out, "\n### Commits\n\n"), row->commits);
        else if (!row->commits && row->in_git)
            g_string_append(out, "\nCommits: unknown.\n");
    }
    if (list->has_more)
        g_string_append(out, "\nOlder handoffs are left out.\n");
    return g_string_free_to_bytes(out);
}
