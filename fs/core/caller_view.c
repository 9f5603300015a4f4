#include "fs/core/caller_view.h"

#include "fs/core/render_cache.h"

struct overlay {
    enum overlay_kind kind;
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

static void overlay_free(gpointer data)
{
    struct overlay *overlay = data;

    if (overlay->free)
        overlay->free(overlay->data);
    caller_unref(overlay->holder);
    g_free(overlay);
}

/* From a path to the array of its overlays. */
GHashTable *overlay_table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static gboolean is_session_of(const struct overlay *overlay, const struct caller *caller)
{
    return overlay->holder->session_id == caller->session_id;
}

static gboolean is_held_by(const struct overlay *overlay, const struct caller *caller)
{
    return is_session_of(overlay, caller) &&
           (overlay->kind >= OVERLAY_FIRST_SESSION_KIND ||
            (g_str_equal(overlay->holder->process, caller->process) &&
             g_str_equal(overlay->holder->program, caller->program)));
}

static void remove_where(const struct tree_call *call, enum overlay_kind kind, const char *path,
                         gboolean (*matches)(const struct overlay *, const struct caller *))
{
    GPtrArray *overlays = g_hash_table_lookup(call->folder->overlays, path);

    memo_drop(call->folder->tree);
    for (guint i = overlays ? overlays->len : 0; i > 0; i--) {
        const struct overlay *overlay = overlays->pdata[i - 1];

        if (overlay->kind == kind && matches(overlay, call->caller))
            g_ptr_array_remove_index_fast(overlays, i - 1);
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
    GPtrArray *overlays = g_hash_table_lookup(change->folder->overlays, change->path);

    memo_drop(change->folder->tree);
    for (guint i = overlays ? overlays->len : 0; i > 0; i--)
        if (((struct overlay *)overlays->pdata[i - 1])->serial == change->serial)
            g_ptr_array_remove_index_fast(overlays, i - 1);
}

static void change_free(gpointer data)
{
    g_free(((struct change *)data)->path);
    g_free(data);
}

void overlay_set(const struct tree_call *call, enum overlay_kind kind, const char *path,
                 gint64 duration, gpointer data, GDestroyNotify free)
{
    GPtrArray *overlays = g_hash_table_lookup(call->folder->overlays, path);
    gint64 serial = ++call->folder->tree->serial;
    struct overlay overlay = {kind, caller_ref(call->caller), serial, call->now, duration, data,
                              free};
    struct change change = {call->folder, g_strdup(path), serial};

    if (!overlays) {
        overlays = g_ptr_array_new_with_free_func(overlay_free);
        g_hash_table_insert(call->folder->overlays, g_strdup(path), overlays);
    }
    remove_where(call, kind, path, is_held_by);
    g_ptr_array_add(overlays, g_memdup2(&overlay, sizeof overlay));
    db_on_rollback(call_db(call), change_undo, change_free, g_memdup2(&change, sizeof change));
    tree_wake(call->folder->tree, call->now + MIN(duration, MINUTE));
}

static gboolean is_current(const struct overlay *overlay, gint64 now)
{
    return overlay->duration == OVERLAY_LIFETIME ||
           time_is_within(now, overlay->since, overlay->duration);
}

gpointer overlay_get(const struct tree_call *call, enum overlay_kind kind, const char *path)
{
    GPtrArray *overlays = g_hash_table_lookup(call->folder->overlays, path);

    for (guint i = 0; overlays && i < overlays->len; i++) {
        const struct overlay *overlay = overlays->pdata[i];

        if (overlay->kind == kind && is_current(overlay, call->now) &&
            is_held_by(overlay, call->caller))
            return overlay->data;
    }
    return NULL;
}

gboolean overlay_veils(const struct tree_folder *folder, const char *path)
{
    GPtrArray *overlays = g_hash_table_lookup(folder->overlays, path);

    for (guint i = 0; overlays && i < overlays->len; i++) {
        const struct overlay *overlay = overlays->pdata[i];

        if (overlay->kind == OVERLAY_ECHO || overlay->kind == OVERLAY_ABSENT)
            return TRUE;
    }
    return FALSE;
}

void overlay_clear(const struct tree_call *call, enum overlay_kind kind, const char *path)
{
    remove_where(call, kind, path, is_session_of);
}

static gboolean has_expired(const struct tree *tree, const struct overlay *overlay, gint64 now)
{
    const char *owner = overlay->holder->owner;

    if (overlay->duration == OVERLAY_LIFETIME)
        return !owner || !tree->host.is_running(owner);
    return !is_current(overlay, now);
}

void overlay_expire(struct tree_folder *folder, gint64 now)
{
    GHashTableIter iter;
    gpointer value;

    g_hash_table_iter_init(&iter, folder->overlays);
    while (g_hash_table_iter_next(&iter, NULL, &value)) {
        GPtrArray *overlays = value;

        for (guint i = overlays->len; i > 0; i--) {
            const struct overlay *overlay = overlays->pdata[i - 1];

            if (has_expired(folder->tree, overlay, now))
                g_ptr_array_remove_index_fast(overlays, i - 1);
            else if (overlay->duration != OVERLAY_LIFETIME)
                tree_wake(folder->tree, MAX(overlay->since + overlay->duration, now + SECOND));
        }
        if (overlays->len == 0)
            g_hash_table_iter_remove(&iter);
    }
}

static void echo_free(gpointer data)
{
    struct echo *echo = data;

    g_bytes_unref(echo->bytes);
    g_free(echo);
}

void overlay_echo(const struct tree_call *call, const char *path, GBytes *bytes)
{
    /* Stored generations are positive. */
    struct echo echo = {g_bytes_ref(bytes), -++call->folder->tree->serial, call->now};

    overlay_set(call, OVERLAY_ECHO, path, OVERLAY_MOMENT, g_memdup2(&echo, sizeof echo), echo_free);
}

gboolean overlay_apply_echo(const struct tree_call *call, const char *path, struct item *item,
                            GError **error)
{
    const struct echo *echo = overlay_get(call, OVERLAY_ECHO, path);

    if (!echo)
        return TRUE;
    if (!S_ISREG(item->stat.mode)) {
        item_generate(item, path, S_IFREG | 0644, NULL, echo->time);
        item->stat.nature = TREE_STORED;
    }
    return item_cover(call, item, echo->bytes, echo->generation, error);
}

void overlay_hide(const struct tree_call *call, const char *path)
{
    overlay_set(call, OVERLAY_ABSENT, path, OVERLAY_MOMENT, GINT_TO_POINTER(TRUE), NULL);
}
