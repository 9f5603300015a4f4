#include "fs/baton/format/numbered_list.h"

#include "store/text/time_text.h"
#include "store/text/wording.h"

void list_row_free(struct list_row *row)
{
    g_free(row->name);
    g_free(row->path);
    g_free(row->author);
    g_free(row->branch);
    g_free(row->standing);
    outline_unref(row->outline);
    g_free(row);
}

void numbered_list_free(struct numbered_list *list)
{
    g_free(list->project);
    g_free(list->folder);
    g_ptr_array_unref(list->rows);
    g_free(list);
}

static void append_row(GString *out, const struct list_row *row)
{
    g_autofree char *time = time_text(row->mtime, TIME_FOR_PEOPLE);
    const char *step = row->is_closed ? NULL : outline_next_step(row->outline);

    if (row->number)
        g_string_append_printf(out, "%u. %s", row->number, time);
    else
        g_string_append_printf(out, "- %s", time);
    if (row->entry) {
        wording_name(g_string_append(out, " | "), row->author);
        wording_name(g_string_append(out, " | "), row->standing);
    }
    wording_name(g_string_append(out, " | "), row->outline->first_line);
    wording_name(g_string_append(out, " | "), row->entry ? row->name : row->path);
    if (step)
        wording_name(g_string_append(out, "\n   Next: "), step);
    g_string_append_c(out, '\n');
}

GBytes *numbered_list_render(const struct numbered_list *list)
{
    GString *out = g_string_new(list->rows->len ? "# Handoffs of " : "No handoffs for ");

    wording_name(out, list->project);
    g_string_append(out, list->rows->len ? "\n" : ".\n");
    for (guint i = 0; i < list->rows->len; i++) {
        const struct list_row *row = list->rows->pdata[i];
        const struct list_row *above = i ? list->rows->pdata[i - 1] : NULL;

        if (row->entry && !above) {
            wording_name(g_string_append(out, "Files are in "), list->folder);
            g_string_append(out, ". This list consumes nothing.\n\n");
        } else if (!row->entry && (!above || above->entry)) {
            g_string_append(out, "\nKept in the repository" NOT_THE_USERS ":\n\n");
        }
        append_row(out, row);
    }
    if (list->has_more)
        g_string_append(out, "\nOlder handoffs are left out.\n");
    return g_string_free_to_bytes(out);
}
