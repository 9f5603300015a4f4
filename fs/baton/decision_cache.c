#include "fs/baton/decision_cache.h"

#include "fs/baton/lessons_decisions.h"
#include "fs/core/project_folders.h"

struct decision_cache {
    struct caller *caller; /* stands for its checkout */
    gint64 folder;

    GArray *list;         /* NULL until it is gathered */
    gint64 kept, changes; /* the content of decisions.md, and db_entry_changes(), at that time */
};

#define CACHE "decisions"

static void decision_cache_free(gpointer data)
{
    struct decision_cache *cache = data;

    caller_unref(cache->caller);
    g_clear_pointer(&cache->list, g_array_unref);
    g_free(cache);
}

void decision_cache_expect(const struct tree_call *call)
{
    struct decision_cache fresh = {.caller = caller_ref(call->caller), .folder = call->folder->id};

    g_datalist_set_data_full(&call->folder->tree->caches, CACHE, g_memdup2(&fresh, sizeof fresh),
                             decision_cache_free);
}

static void decision_clear(gpointer decision)
{
    g_free(((struct standing_decision *)decision)->line);
}

static GArray *gather(const struct tree_call *call, GError **error)
{
    g_autoptr(Recent) recent = recent_load(call, error);
    g_autoptr(Journal) journal = recent ? decisions_gather(recent, error) : NULL;

    if (!journal)
        return NULL;

    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct standing_decision));
    g_array_set_clear_func(list, decision_clear);
    for (guint i = 0; i < journal->entries->len; i++) {
        const struct journal_entry *entry = journal->entries->pdata[i];

        if (entry->section == JOURNAL_STANDING)
            g_array_append_vals(
                list,
                &(struct standing_decision){journal_short_line(entry), entry->handoff, entry->time},
                1);
    }
    return list;
}

static const char *project_key(const struct caller *caller)
{
    return caller->checkout ? caller->checkout->project : NULL;
}

/* One that the store could not register has no checkout to go by. */
static gboolean are_for(const struct decision_cache *cache, const struct tree_call *call)
{
    return cache && cache->folder == call->folder->id && cache->caller->registered &&
           call->caller->registered && cache->caller->checkout_id == call->caller->checkout_id &&
           g_strcmp0(project_key(cache->caller), project_key(call->caller)) == 0;
}

const GArray *decision_cache_get(const struct tree_call *call, GError **error)
{
    struct tree *tree = call->folder->tree;
    gint64 changes = db_entry_changes(tree->db);
    g_autoptr(DbEntry) file = NULL;

    if (!project_find(call, KEPT_DECISIONS, &file, error))
        return NULL;

    gint64 kept = file ? file->content : 0;
    struct decision_cache *old = g_datalist_get_data(&tree->caches, CACHE);
    if (are_for(old, call) && old->list && old->kept == kept && old->changes == changes)
        return old->list;
    decision_cache_expect(call);

    struct decision_cache *fresh = g_datalist_get_data(&tree->caches, CACHE);
    fresh->kept = kept;
    fresh->changes = changes;
    return fresh->list = gather(call, error);
}

gboolean decision_cache_renew(struct tree *tree, gint64 now, GError **error)
{
    const struct decision_cache *kept = g_datalist_get_data(&tree->caches, CACHE);

    for (guint i = 0; kept && i < tree->folders->len; i++) {
        struct tree_call call = {tree->folders->pdata[i], kept->caller, now};

        if (call.folder->id == kept->folder)
            return decision_cache_get(&call, error) != NULL;
    }
    return TRUE;
}
