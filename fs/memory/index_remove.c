/*
 * Removing a page drops the notes that it showed, but only after a moment: if it is written again
 * by then, the two steps were one write, and no reader sees the gap between them.
 */
#include "fs/core/caller_view.h"
#include "fs/core/files.h"
#include "fs/core/last_read.h"
#include "fs/memory/index.h"
#include "fs/memory/index_git.h"

/* How long mv may take to fill the page that it has removed and made again. */
#define REFILL_DURATION (20 * SECOND)

struct pending_removal {
    struct caller *caller;
    char *path;
    GBytes *shown;
    gint64 since, duration;
};

static void drop_clear(gpointer data)
{
    struct pending_removal *drop = data;

    caller_unref(drop->caller);
    g_free(drop->path);
    g_bytes_unref(drop->shown);
}

static void drop_unref(gpointer drop)
{
    g_rc_box_release_full(drop, drop_clear);
}

GPtrArray *index_drops_copy(GPtrArray *removals)
{
    GPtrArray *copy = g_ptr_array_new_with_free_func(drop_unref);

    for (guint i = 0; removals && i < removals->len; i++)
        g_ptr_array_add(copy, g_rc_box_acquire(removals->pdata[i]));
    return copy;
}

/* The first of the calling session's that is of `path`, or if `other`, that is not. */
static struct pending_removal *find_drop(const struct tree_call *call, const char *path,
                                         gboolean other)
{
    GPtrArray *removals = memory_state_of(call->folder)->removals;

    for (guint i = 0; i < removals->len; i++) {
        struct pending_removal *drop = removals->pdata[i];

        if (drop->caller->session_id == call->caller->session_id &&
            g_str_equal(drop->path, path) != other)
            return drop;
    }
    return NULL;
}

GBytes *index_removed_text(const struct tree_call *call, const char *path)
{
    const struct pending_removal *drop = find_drop(call, path, FALSE);

    return drop ? g_bytes_ref(drop->shown) : NULL;
}

gboolean index_is_being_removed(const struct tree_call *call, const char *path)
{
    return find_drop(call, path, FALSE) != NULL;
}

gboolean index_has_other_drops(const struct tree_call *call, const char *path)
{
    return find_drop(call, path, TRUE) != NULL;
}

void index_cancel_drop(const struct tree_call *call, const char *path)
{
    struct pending_removal *drop = find_drop(call, path, FALSE);

    if (drop)
        g_ptr_array_remove(memory_state_edit(call->folder)->removals, drop);
}

void index_drop(const struct tree_call *call, const char *path, GBytes *shown)
{
    gboolean refilling =
        index_is_being_removed(call, path) && caller_habits(call->caller).moves_files;
    struct pending_removal drop = {caller_ref(call->caller), g_strdup(path), g_bytes_ref(shown),
                                   call->now, refilling ? REFILL_DURATION : CALLER_VIEW_MOMENT};

    index_cancel_drop(call, path);
    g_ptr_array_add(memory_state_edit(call->folder)->removals, g_rc_box_dup(sizeof drop, &drop));
    tree_wake(call->folder->tree, drop.since + drop.duration);
}

static gboolean apply(struct tree_folder *folder, struct pending_removal *drop, gint64 now,
                      GError **error)
{
    struct tree_call call = {folder, drop->caller, now};
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    /* Whatever the session writes there next is all new, however much of it it once read. */
    struct last_read none = {.by_process = TRUE};

    if (!index_git_delete(&call, drop->path, drop->shown, error) ||
        !last_read_note_write(&call, drop->path, &none, nothing, 0, error))
        return FALSE;
    caller_view_clear(&call, CALLER_VIEW_ABSENT, drop->path);
    return g_ptr_array_remove(memory_state_edit(folder)->removals, drop);
}

gboolean index_apply_drop(const struct tree_call *call, const char *path, GError **error)
{
    struct pending_removal *drop = find_drop(call, path, FALSE);

    return !drop || apply(call->folder, drop, call->now, error);
}

gboolean index_apply_other_drops(const struct tree_call *call, const char *path, GError **error)
{
    for (struct pending_removal *drop; (drop = find_drop(call, path, TRUE));)
        if (!apply(call->folder, drop, call->now, error))
            return FALSE;
    return TRUE;
}

gboolean index_apply_drops(struct tree_folder *folder, gboolean all, gint64 now, GError **error)
{
    struct db *db = folder->tree->db;

    if (folder->kind != FOLDER_MEMORY)
        return TRUE;
    for (guint i = 0; i < memory_state_of(folder)->removals->len;) {
        struct pending_removal *drop = memory_state_of(folder)->removals->pdata[i];

        if (!all && time_is_within(now, drop->since, drop->duration)) {
            tree_wake(folder->tree, drop->since + drop->duration);
            i++;
        } else if (!db_begin(db, DB_DURABLE, error) ||
                   !db_end(db, apply(folder, drop, now, error), error)) {
            return FALSE;
        }
    }
    return TRUE;
}
