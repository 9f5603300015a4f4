/*
 * Removing a page drops the notes that it showed, but only after a moment: if it is written again
 * by then, the two steps were one write, and no reader sees the gap between them.
 */
#include "fs/core/last_read.h"
#include "fs/core/files.h"
#include "fs/core/caller_view.h"
#include "fs/memory/index.h"

/* How long mv may take to fill the page that it has removed and made again. */
#define REFILL_DURATION (20 * SECOND)

struct drop {
    struct caller *caller;
    char *path;
    GBytes *shown;
    gint64 since, duration;
};

static void drop_clear(gpointer data)
{
    struct drop *drop = data;

    caller_unref(drop->caller);
    g_free(drop->path);
    g_bytes_unref(drop->shown);
}

static void drop_unref(gpointer drop)
{
    g_rc_box_release_full(drop, drop_clear);
}

GPtrArray *pages_drops_copy(GPtrArray *drops)
{
    GPtrArray *copy = g_ptr_array_new_with_free_func(drop_unref);

    for (guint i = 0; drops && i < drops->len; i++)
        g_ptr_array_add(copy, g_rc_box_acquire(drops->pdata[i]));
    return copy;
}

/* The first of the calling session's that is of `path`, or if `other`, that is not. */
static struct drop *find_drop(const struct tree_call *call, const char *path, gboolean other)
{
    GPtrArray *drops = pages_state(call->folder)->drops;

    for (guint i = 0; i < drops->len; i++) {
        struct drop *drop = drops->pdata[i];

        if (drop->caller->session_id == call->caller->session_id &&
            g_str_equal(drop->path, path) != other)
            return drop;
    }
    return NULL;
}

GBytes *pages_removed_text(const struct tree_call *call, const char *path)
{
    const struct drop *drop = find_drop(call, path, FALSE);

    return drop ? g_bytes_ref(drop->shown) : NULL;
}

gboolean pages_is_being_removed(const struct tree_call *call, const char *path)
{
    return find_drop(call, path, FALSE) != NULL;
}

gboolean pages_has_other_drops(const struct tree_call *call, const char *path)
{
    return find_drop(call, path, TRUE) != NULL;
}

void pages_cancel_drop(const struct tree_call *call, const char *path)
{
    struct drop *drop = find_drop(call, path, FALSE);

    if (drop)
        g_ptr_array_remove(pages_edit_state(call->folder)->drops, drop);
}

void pages_drop(const struct tree_call *call, const char *path, GBytes *shown)
{
    gboolean refilling =
        pages_is_being_removed(call, path) && (call->caller->traits & PROGRAM_MOVES);
    struct drop drop = {caller_ref(call->caller), g_strdup(path), g_bytes_ref(shown), call->now,
                        refilling ? REFILL_DURATION : OVERLAY_MOMENT};

    pages_cancel_drop(call, path);
    g_ptr_array_add(pages_edit_state(call->folder)->drops, g_rc_box_dup(sizeof drop, &drop));
    tree_wake(call->folder->tree, drop.since + drop.duration);
}

static gboolean apply(struct tree_folder *folder, struct drop *drop, gint64 now, GError **error)
{
    struct tree_call call = {folder, drop->caller, now};
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    /* Whatever the session writes there next is all new, however much of it it once read. */
    struct base none = {.by_process = TRUE};

    if (!pages_delete(&call, drop->path, drop->shown, error) ||
        !bases_note_write(&call, drop->path, &none, nothing, 0, error))
        return FALSE;
    overlay_clear(&call, OVERLAY_ABSENT, drop->path);
    return g_ptr_array_remove(pages_edit_state(folder)->drops, drop);
}

gboolean pages_apply_drop(const struct tree_call *call, const char *path, GError **error)
{
    struct drop *drop = find_drop(call, path, FALSE);

    return !drop || apply(call->folder, drop, call->now, error);
}

gboolean pages_apply_other_drops(const struct tree_call *call, const char *path, GError **error)
{
    for (struct drop *drop; (drop = find_drop(call, path, TRUE));)
        if (!apply(call->folder, drop, call->now, error))
            return FALSE;
    return TRUE;
}

gboolean pages_apply_drops(struct tree_folder *folder, gboolean all, gint64 now, GError **error)
{
    struct db *db = folder->tree->db;

    for (guint i = 0; i < pages_state(folder)->drops->len;) {
        struct drop *drop = pages_state(folder)->drops->pdata[i];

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
