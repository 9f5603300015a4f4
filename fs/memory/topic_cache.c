#include "fs/memory/topic_cache.h"

#include "fs/core/project_folders.h"
#include "fs/memory/topics.h"
#include "store/base/timers.h"
#include "store/db/memory.h"

/* Each change shifts the arrays, so past this many it is quicker to start afresh. */
#define MAX_CHANGES 256

/* Further sessions add nothing, or what was once read daily would lead for years. */
#define MAX_READERS 25

struct list {
    GArray *topics;  /* struct index_topic, by path */
    GArray *entries; /* the id of each */
};

struct topic_cache {
    gint64 folder;
    guint64 rollbacks; /* the store's count when this was loaded */
    struct list topics, conflicts;
    GArray *changed;  /* entry ids, each once */
    GArray *doubtful; /* those named like conflict files, which depend on another topic too */
};

/* Every start reads the memory for all projects, which must not push a project's topics out. */
static const char *cache_name(const struct tree_folder *folder)
{
    return folder == tree_global_folder(folder->tree) ? "global topics" : "topics";
}

static gboolean find_id(GArray *ids, gint64 id, guint *at)
{
    for (*at = 0; *at < ids->len; ++*at)
        if (g_array_index(ids, gint64, *at) == id)
            return TRUE;
    return FALSE;
}

static void list_init(struct list *list)
{
    list->topics = g_array_new(FALSE, FALSE, sizeof(struct index_topic));
    list->entries = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_array_set_clear_func(list->topics, (GDestroyNotify)index_topic_clear);
}

static void list_finish(struct list *list)
{
    g_array_unref(list->entries);
    g_array_unref(list->topics);
}

static void topic_cache_free(gpointer data)
{
    struct topic_cache *topic_cache = data;

    list_finish(&topic_cache->topics);
    list_finish(&topic_cache->conflicts);
    g_array_unref(topic_cache->changed);
    g_array_unref(topic_cache->doubtful);
    g_free(topic_cache);
}

static void list_remove(struct list *list, gint64 entry)
{
    guint at;

    if (!find_id(list->entries, entry, &at))
        return;
    g_array_remove_index(list->topics, at);
    g_array_remove_index(list->entries, at);
}

static void add(const struct tree_call *call, struct topic_cache *topic_cache,
                const struct db_topic *stored, gboolean is_last)
{
    struct list *list =
        topics_is_conflict(call, stored->path) ? &topic_cache->conflicts : &topic_cache->topics;
    struct index_topic topic = {
        .pinned = stored->pinned,
        .personal = g_str_equal(stored->type, "user") || g_str_equal(stored->type, "feedback"),
        .superseded = stored->superseded,
        .held = stored->held_by != 0,
        .mtime = stored->mtime,
    };
    guint at = list->topics->len;

    index_topic_init(&topic, stored->path, stored->name, stored->description);
    if (topics_is_conflict_name(stored->path))
        g_array_append_val(topic_cache->doubtful, stored->entry);
    if (!is_last)
        index_topics_find(list->topics, stored->path, &at);
    g_array_insert_val(list->topics, at, topic);
    g_array_insert_val(list->entries, at, stored->entry);
}

static gboolean load_use(const struct tree_call *call, GArray *topics, const char *path,
                         GError **error)
{
    struct db_topic_use use;
    guint at;

    if (!db_topic_ranked_use(call_db(call), call->folder->id, path, &use, error))
        return FALSE;
    if (index_topics_find(topics, path, &at))
        g_array_index(topics, struct index_topic, at).used =
            use.last_read + MIN(use.sessions, MAX_READERS) * READER_WORTH;
    return TRUE;
}

static struct topic_cache *load(const struct tree_call *call, GError **error)
{
    g_autoptr(GPtrArray) stored = db_topic_list(call_db(call), call->folder->id, error);
    g_autoptr(GPtrArray) read =
        stored ? db_topic_list_read(call_db(call), call->folder->id, error) : NULL;

    if (!read)
        return NULL;

    struct topic_cache *topic_cache = g_new(struct topic_cache, 1);
    topic_cache->folder = call->folder->id;
    topic_cache->rollbacks = db_rollbacks(call_db(call));
    topic_cache->changed = g_array_new(FALSE, FALSE, sizeof(gint64));
    topic_cache->doubtful = g_array_new(FALSE, FALSE, sizeof(gint64));
    list_init(&topic_cache->topics);
    list_init(&topic_cache->conflicts);
    for (guint i = 0; i < stored->len; i++)
        add(call, topic_cache, stored->pdata[i], TRUE);
    for (guint i = 0; topic_cache && i < read->len; i++)
        if (!load_use(call, topic_cache->topics.topics, read->pdata[i], error))
            g_clear_pointer(&topic_cache, topic_cache_free);
    return topic_cache;
}

/* After a failure, the changes are all still to do. */
static gboolean catch_up(const struct tree_call *call, struct topic_cache *topic_cache,
                         GError **error)
{
    for (guint i = 0, at; i < topic_cache->doubtful->len; i++)
        if (!find_id(topic_cache->changed, g_array_index(topic_cache->doubtful, gint64, i), &at))
            g_array_append_val(topic_cache->changed,
                               g_array_index(topic_cache->doubtful, gint64, i));
    g_array_set_size(topic_cache->doubtful, 0);
    for (guint i = 0; i < topic_cache->changed->len; i++) {
        gint64 entry = g_array_index(topic_cache->changed, gint64, i);
        g_autoptr(DbTopic) stored = NULL;

        if (!db_topic_get(call_db(call), topic_cache->folder, entry, &stored, error))
            return FALSE;
        list_remove(&topic_cache->topics, entry);
        list_remove(&topic_cache->conflicts, entry);
        if (!stored)
            continue;
        add(call, topic_cache, stored, FALSE);
        if (!load_use(call, topic_cache->topics.topics, stored->path, error))
            return FALSE;
    }
    g_array_set_size(topic_cache->changed, 0);
    return TRUE;
}

void topic_cache_note_change(const struct tree_call *call, gint64 entry)
{
    struct tree *tree = call->folder->tree;
    struct topic_cache *topic_cache = g_datalist_get_data(&tree->caches, cache_name(call->folder));
    guint at;

    if (!topic_cache || topic_cache->folder != call->folder->id ||
        find_id(topic_cache->changed, entry, &at))
        return;
    g_array_append_val(topic_cache->changed, entry);
    if (topic_cache->changed->len > MAX_CHANGES)
        g_datalist_remove_data(&tree->caches, cache_name(call->folder));
}

gboolean topic_cache_fill(const struct tree_call *call, struct index_source *source, GError **error)
{
    struct tree *tree = call->folder->tree;
    struct topic_cache *topic_cache = g_datalist_get_data(&tree->caches, cache_name(call->folder));

    if (!topic_cache || topic_cache->folder != call->folder->id ||
        topic_cache->rollbacks != db_rollbacks(tree->db)) {
        topic_cache = load(call, error);
        g_datalist_set_data_full(&tree->caches, cache_name(call->folder), topic_cache,
                                 topic_cache ? topic_cache_free : NULL);
    }
    if (!topic_cache || !catch_up(call, topic_cache, error))
        return FALSE;

    GArray *conflicts = topic_cache->conflicts.topics;
    for (guint i = 0; i < conflicts->len; i++) {
        const char *path = g_array_index(conflicts, struct index_topic, i).path;

        g_ptr_array_add(source->notices, topics_describe_conflict(path));
    }
    source->topics = topic_cache->topics.topics;
    return TRUE;
}
