#include "fs/core/render_cache.h"

#include "store/base/timers.h"

#define MAX_BYTES (1 << 20)

struct render_cache {
    struct caller *caller;
    struct repo_query *repo_query; /* what the caller had been told, or NULL */
    gint64 folder;
    char *path;
    gint64 time, store_changes;
    struct item item;
};

static void copy_item(struct item *to, const struct item *from)
{
    item_clear(to);
    to->stat = from->stat;
    to->bytes = g_bytes_ref(from->bytes);
    to->effect = from->effect ? g_rc_box_acquire(from->effect) : NULL;
    to->clear_effect = from->clear_effect;
}

void render_cache_drop(struct tree *tree)
{
    g_autofree struct render_cache *cache = g_steal_pointer(&tree->render_cache);

    if (!cache)
        return;
    caller_unref(cache->caller);
    repo_query_unref(cache->repo_query);
    g_free(cache->path);
    item_clear(&cache->item);
}

void render_cache_keep(const struct tree_call *call, const char *path, const struct item *item)
{
    struct tree *tree = call->folder->tree;
    struct repo_query *repo_query = call->caller->for_reading;

    if (item->stat.nature != TREE_PERSONAL || !S_ISREG(item->stat.mode) || !item->bytes ||
        item->stat.size > MAX_BYTES)
        return;
    render_cache_drop(tree);
    tree->render_cache = g_new(struct render_cache, 1);
    *tree->render_cache = (struct render_cache){
        .caller = caller_ref(call->caller),
        .repo_query = repo_query ? repo_query_ref(repo_query) : NULL,
        .folder = call->folder->id,
        .path = g_strdup(path),
        .time = call->now,
        .store_changes = db_changes(tree->db),
    };
    copy_item(&tree->render_cache->item, item);
}

gboolean render_cache_recall(const struct tree_call *call, const char *path, struct item *item)
{
    const struct render_cache *cache = call->folder->tree->render_cache;

    if (!cache || cache->caller != call->caller || cache->repo_query != call->caller->for_reading ||
        cache->folder != call->folder->id || !g_str_equal(cache->path, path) ||
        call->now < cache->time || call->now > cache->time + RENDER_CACHE_LIFETIME ||
        cache->store_changes != db_changes(call_db(call)))
        return FALSE;
    copy_item(item, &cache->item);
    return TRUE;
}
