/*
 * What the writer of a view started from. The record is in the project's memory folder, so it holds
 * for that project alone, through any mount.
 */
#include "fs/baton/rules.h"
#include "fs/core/caller_view.h"
#include "fs/core/last_read.h"
#include "fs/core/project_folders.h"
#include "store/text/fence.h"

static gboolean note_read(const struct tree_call *call, struct tree_reading *reading,
                          GError **error)
{
    struct tree_reading stored = *reading;
    struct tree_call there;

    if (!project_in_memory(call, &there))
        return TRUE;

    g_autoptr(GBytes) text = fence_remove(reading->item.bytes);
    stored.item.bytes = text;
    stored.item.stat.content = 0;
    return last_read_note_read(&there, &stored, error);
}

gboolean baton_open_for_edit(const struct tree_call *call, struct tree_reading *reading,
                             GError **error G_GNUC_UNUSED)
{
    if (!caller_view_get(call, CALLER_VIEW_OWN_WRITE, reading->path))
        reading->started = note_read;
    return TRUE;
}

gboolean baton_begin_edit(const struct tree_call *call, const char *name, GBytes *written,
                          GBytes **served, GError **error)
{
    g_autofree char *path = path_join(BATON, name);
    g_auto(LastRead) base = {0};
    struct tree_call there;

    *served = NULL;
    /* Truncating is how many programs begin to save. */
    if (bytes_are_blank(written))
        return TRUE;
    if (!project_enter_memory(call, &there, error) ||
        !last_read_choose(&there, path, path, written, &base, error) ||
        !last_read_note_write(&there, path, &base, written, base.content, error))
        return FALSE;
    *served = g_steal_pointer(&base.bytes);
    return TRUE;
}
