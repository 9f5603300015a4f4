#include "fs/core/caller_view.h"

#include "fs/core/render_cache.h"

struct caller_view {
    enum caller_view_kind kind;
    struct caller *holder;
    gint64 serial, since, duration;
    gpointer data;
    GDestroyNotify free;
};

struct echo {
    GBytes *bytes;
    gint64 generation;
    gint64 time;
};

static void caller_view_free(gpointer data)
{
    struct caller_view *caller_view = data;

    if (caller_view->free)
        caller_view->free(caller_view->data);
    caller_unref(caller_view->holder);
    g_free(caller_view);
}

/* From a path to the array of its overlays. */
GHashTable *caller_view_table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static gboolean is_session_of(const struct caller_view *caller_view, const struct caller *caller)
{
    return caller_view->holder->session_id == caller->session_id;
}

static gboolean is_held_by(const struct caller_view *caller_view, const struct caller *caller)
{
    return is_session_of(caller_view, caller) &&
           (caller_view->kind >= CALLER_VIEW_FIRST_SESSION_KIND ||
            (g_str_equal(caller_view->holder->process, caller->process) &&
             g_str_equal(caller_view->holder->program, caller->program)));
}

static void remove_where(const struct tree_call *call, enum caller_view_kind kind, const char *path,
                         gboolean (*matches)(const struct caller_view *, const struct caller *))
{
    GPtrArray *caller_views = g_hash_table_lookup(call->folder->caller_views, path);

    render_cache_drop(call->folder->tree);
    for (guint i = caller_views ? caller_views->len : 0; i > 0; i--) {
        const struct caller_view *caller_view = caller_views->pdata[i - 1];

        if (caller_view->kind == kind && matches(caller_view, call->caller))
            g_ptr_array_remove_index_fast(caller_views, i - 1);
    }
}

/* An overlay must not show a change that failed. */
struct change {
    struct tree_folder *folder;
    char *path;
    gint64 serial;
};

static void change_undo(gpointer data)
{
    const struct change *change = data;
    GPtrArray *caller_views = g_hash_table_lookup(change->folder->caller_views, change->path);

    render_cache_drop(change->folder->tree);
    for (guint i = caller_views ? caller_views->len : 0; i > 0; i--)
        if (((struct caller_view *)caller_views->pdata[i - 1])->serial == change->serial)
            g_ptr_array_remove_index_fast(caller_views, i - 1);
}

static void change_free(gpointer data)
{
    g_free(((struct change *)data)->path);
    g_free(data);
}

void caller_view_set(const struct tree_call *call, enum caller_view_kind kind, const char *path,
                     gint64 duration, gpointer data, GDestroyNotify free)
{
    GPtrArray *caller_views = g_hash_table_lookup(call->folder->caller_views, path);
    gint64 serial = ++call->folder->tree->serial;
    struct caller_view caller_view = {
        kind, caller_ref(call->caller), serial, call->now, duration, data, free};
    struct change change = {call->folder, g_strdup(path), serial};

    if (!caller_views) {
        caller_views = g_ptr_array_new_with_free_func(caller_view_free);
        g_hash_table_insert(call->folder->caller_views, g_strdup(path), caller_views);
    }
    remove_where(call, kind, path, is_held_by);
    g_ptr_array_add(caller_views, g_memdup2(&caller_view, sizeof caller_view));
    db_on_rollback(call_db(call), change_undo, change_free, g_memdup2(&change, sizeof change));
    tree_wake(call->folder->tree, call->now + MIN(duration, MINUTE));
}

static gboolean is_current(const struct caller_view *caller_view, gint64 now)
{
    return caller_view->duration == CALLER_VIEW_LIFETIME ||
           time_is_within(now, caller_view->since, caller_view->duration);
}

gpointer caller_view_get(const struct tree_call *call, enum caller_view_kind kind, const char *path)
{
    GPtrArray *caller_views = g_hash_table_lookup(call->folder->caller_views, path);

    for (guint i = 0; caller_views && i < caller_views->len; i++) {
        const struct caller_view *caller_view = caller_views->pdata[i];

        if (caller_view->kind == kind && is_current(caller_view, call->now) &&
            is_held_by(caller_view, call->caller))
            return caller_view->data;
    }
    return NULL;
}

gboolean caller_view_differs(const struct tree_folder *folder, const char *path)
{
    GPtrArray *caller_views = g_hash_table_lookup(folder->caller_views, path);

    for (guint i = 0; caller_views && i < caller_views->len; i++) {
        const struct caller_view *caller_view = caller_views->pdata[i];

        if (caller_view->kind == CALLER_VIEW_OWN_WRITE || caller_view->kind == CALLER_VIEW_ABSENT)
            return TRUE;
    }
    return FALSE;
}

void caller_view_clear(const struct tree_call *call, enum caller_view_kind kind, const char *path)
{
    remove_where(call, kind, path, is_session_of);
}

static gboolean has_expired(const struct tree *tree, const struct caller_view *caller_view,
                            gint64 now)
{
    const char *owner = caller_view->holder->owner;

    if (caller_view->duration == CALLER_VIEW_LIFETIME)
        return !owner || !tree->host.is_running(owner);
    return !is_current(caller_view, now);
}

void caller_view_expire(struct tree_folder *folder, gint64 now)
{
    GHashTableIter iter;
    gpointer value;

    g_hash_table_iter_init(&iter, folder->caller_views);
    while (g_hash_table_iter_next(&iter, NULL, &value)) {
        GPtrArray *caller_views = value;

        for (guint i = caller_views->len; i > 0; i--) {
            const struct caller_view *caller_view = caller_views->pdata[i - 1];

            if (has_expired(folder->tree, caller_view, now))
                g_ptr_array_remove_index_fast(caller_views, i - 1);
            else if (caller_view->duration != CALLER_VIEW_LIFETIME)
                tree_wake(folder->tree,
                          MAX(caller_view->since + caller_view->duration, now + SECOND));
        }
        if (caller_views->len == 0)
            g_hash_table_iter_remove(&iter);
    }
}

static void echo_free(gpointer data)
{
    struct echo *echo = data;

    g_bytes_unref(echo->bytes);
    g_free(echo);
}

void caller_view_show_own_write(const struct tree_call *call, const char *path, GBytes *bytes)
{
    /* Stored generations are positive. */
    struct echo echo = {g_bytes_ref(bytes), -++call->folder->tree->serial, call->now};

    caller_view_set(call, CALLER_VIEW_OWN_WRITE, path, CALLER_VIEW_MOMENT,
                    g_memdup2(&echo, sizeof echo), echo_free);
}

gboolean caller_view_apply_own_write(const struct tree_call *call, const char *path,
                                     struct item *item, GError **error)
{
    const struct echo *echo = caller_view_get(call, CALLER_VIEW_OWN_WRITE, path);

    if (!echo)
        return TRUE;
    if (!S_ISREG(item->stat.mode)) {
        item_generate(item, path, S_IFREG | 0644, NULL, echo->time);
        item->stat.nature = TREE_STORED;
    }
    return item_cover(call, item, echo->bytes, echo->generation, error);
}

void caller_view_hide(const struct tree_call *call, const char *path)
{
    caller_view_set(call, CALLER_VIEW_ABSENT, path, CALLER_VIEW_MOMENT, GINT_TO_POINTER(TRUE),
                    NULL);
}
