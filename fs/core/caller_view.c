#include "fs/core/caller_view.h"

#include "fs/core/render_cache.h"
#include "store/base/timers.h"

const struct caller_view_kind caller_view_own_write = {CALLER_VIEW_PER_PROCESS};
const struct caller_view_kind caller_view_absent = {CALLER_VIEW_PER_SESSION};

struct caller_view {
    const struct caller_view_kind *kind;
    struct caller *holder;
    gint64 serial, since, duration;
    gpointer data;
    GDestroyNotify free;
};

struct own_write {
    GBytes *bytes;
    gint64 generation;
    gint64 time;
};

static void caller_view_free(gpointer data)
{
    struct caller_view *view = data;

    if (view->free)
        view->free(view->data);
    caller_unref(view->holder);
    g_free(view);
}

/* From a path to the array of its views. */
GHashTable *caller_view_table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static gboolean is_session_of(const struct caller_view *view, const struct caller *caller)
{
    return view->holder->session_id == caller->session_id;
}

static gboolean is_held_by(const struct caller_view *view, const struct caller *caller)
{
    const struct caller *holder = view->holder;

    if (!is_session_of(view, caller))
        return FALSE;
    if (view->kind->scope == CALLER_VIEW_PER_CLIENT)
        return g_strcmp0(caller_client_process(holder), caller_client_process(caller)) == 0;
    return view->kind->scope == CALLER_VIEW_PER_SESSION ||
           (g_str_equal(holder->process, caller->process) &&
            g_str_equal(holder->program, caller->program));
}

static void remove_where(const struct tree_call *call, const struct caller_view_kind *kind,
                         const char *path,
                         gboolean (*matches)(const struct caller_view *, const struct caller *))
{
    GPtrArray *views = g_hash_table_lookup(call->folder->caller_views, path);

    render_cache_drop(call->folder->tree);
    for (guint i = views ? views->len : 0; i > 0; i--) {
        const struct caller_view *view = views->pdata[i - 1];

        if (view->kind == kind && matches(view, call->caller))
            g_ptr_array_remove_index_fast(views, i - 1);
    }
}

/* A view must not show a change that failed. */
struct change {
    struct tree_folder *folder;
    char *path;
    gint64 serial;
};

static void change_undo(gpointer data)
{
    const struct change *change = data;
    GPtrArray *views = g_hash_table_lookup(change->folder->caller_views, change->path);

    render_cache_drop(change->folder->tree);
    for (guint i = views ? views->len : 0; i > 0; i--)
        if (((struct caller_view *)views->pdata[i - 1])->serial == change->serial)
            g_ptr_array_remove_index_fast(views, i - 1);
}

static void change_free(gpointer data)
{
    g_free(((struct change *)data)->path);
    g_free(data);
}

void caller_view_set(const struct tree_call *call, const struct caller_view_kind *kind,
                     const char *path, gint64 duration, gpointer data, GDestroyNotify free)
{
    GPtrArray *views = g_hash_table_lookup(call->folder->caller_views, path);
    gint64 serial = ++call->folder->tree->serial;
    struct caller_view view = {kind, caller_ref(call->caller), serial, call->now, duration, data,
                               free};
    struct change change = {call->folder, g_strdup(path), serial};

    if (!views) {
        views = g_ptr_array_new_with_free_func(caller_view_free);
        g_hash_table_insert(call->folder->caller_views, g_strdup(path), views);
    }
    remove_where(call, kind, path, is_held_by);
    g_ptr_array_add(views, g_memdup2(&view, sizeof view));
    db_on_rollback(call_db(call), change_undo, change_free, g_memdup2(&change, sizeof change));
    tree_wake(call->folder->tree, call->now + MIN(duration, MINUTE));
}

static gboolean is_current(const struct caller_view *view, gint64 now)
{
    return view->duration == CALLER_VIEW_LIFETIME ||
           time_is_within(now, view->since, view->duration);
}

gpointer caller_view_get(const struct tree_call *call, const struct caller_view_kind *kind,
                         const char *path)
{
    GPtrArray *views = g_hash_table_lookup(call->folder->caller_views, path);

    for (guint i = 0; views && i < views->len; i++) {
        const struct caller_view *view = views->pdata[i];

        if (view->kind == kind && is_current(view, call->now) && is_held_by(view, call->caller))
            return view->data;
    }
    return NULL;
}

gboolean caller_view_differs(const struct tree_folder *folder, const char *path)
{
    GPtrArray *views = g_hash_table_lookup(folder->caller_views, path);

    for (guint i = 0; views && i < views->len; i++) {
        const struct caller_view *view = views->pdata[i];

        if (view->kind == CALLER_VIEW_OWN_WRITE || view->kind == CALLER_VIEW_ABSENT)
            return TRUE;
    }
    return FALSE;
}

void caller_view_clear(const struct tree_call *call, const struct caller_view_kind *kind,
                       const char *path)
{
    remove_where(call, kind, path, is_session_of);
}

static gboolean has_expired(const struct tree *tree, const struct caller_view *view, gint64 now)
{
    const char *client = caller_client_process(view->holder);

    if (view->duration == CALLER_VIEW_LIFETIME)
        return !client || !tree->host.is_running(client);
    return !is_current(view, now);
}

void caller_view_expire(struct tree_folder *folder, gint64 now)
{
    GHashTableIter iter;
    gpointer value;

    g_hash_table_iter_init(&iter, folder->caller_views);
    while (g_hash_table_iter_next(&iter, NULL, &value)) {
        GPtrArray *views = value;

        for (guint i = views->len; i > 0; i--) {
            const struct caller_view *view = views->pdata[i - 1];

            if (has_expired(folder->tree, view, now))
                g_ptr_array_remove_index_fast(views, i - 1);
            else if (view->duration != CALLER_VIEW_LIFETIME)
                tree_wake(folder->tree, MAX(view->since + view->duration, now + SECOND));
        }
        if (views->len == 0)
            g_hash_table_iter_remove(&iter);
    }
}

static void own_write_free(gpointer data)
{
    struct own_write *own_write = data;

    g_bytes_unref(own_write->bytes);
    g_free(own_write);
}

void caller_view_show_own_write(const struct tree_call *call, const char *path, GBytes *bytes)
{
    /* Stored generations are positive. */
    struct own_write own_write = {g_bytes_ref(bytes), -++call->folder->tree->serial, call->now};

    caller_view_set(call, CALLER_VIEW_OWN_WRITE, path, CALLER_VIEW_MOMENT,
                    g_memdup2(&own_write, sizeof own_write), own_write_free);
}

gboolean caller_view_apply_own_write(const struct tree_call *call, const char *path,
                                     struct item *item, GError **error)
{
    const struct own_write *own_write = caller_view_get(call, CALLER_VIEW_OWN_WRITE, path);

    if (!own_write)
        return TRUE;
    if (!S_ISREG(item->stat.mode)) {
        item_generate(item, path, S_IFREG | 0644, NULL, own_write->time);
        item->stat.nature = TREE_STORED;
    }
    return item_cover(call, item, own_write->bytes, own_write->generation, error);
}

void caller_view_hide(const struct tree_call *call, const char *path)
{
    caller_view_set(call, CALLER_VIEW_ABSENT, path, CALLER_VIEW_MOMENT, GINT_TO_POINTER(TRUE),
                    NULL);
}
