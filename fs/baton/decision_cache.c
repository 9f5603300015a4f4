#include "fs/baton/decision_cache.h"

#include "fs/baton/lessons_decisions.h"
#include "fs/core/project_folders.h"

struct precedents {
    struct caller *caller; /* stands for its checkout */
    gint64 folder;

    GArray *list;         /* NULL until it is gathered */
    gint64 kept, changes; /* the content of decisions.md, and db_entry_changes(), at that time */
};

#define CACHE "decisions"

static void precedents_free(gpointer data)
{
    struct precedents *precedents = data;

    caller_unref(precedents->caller);
    g_clear_pointer(&precedents->list, g_array_unref);
    g_free(precedents);
}

void precedents_expect(const struct tree_call *call)
{
    struct precedents fresh = {.caller = caller_ref(call->caller), .folder = call->folder->id};

    g_datalist_set_data_full(&call->folder->tree->caches, CACHE, g_memdup2(&fresh, sizeof fresh),
                             precedents_free);
}

static void precedent_clear(gpointer precedent)
{
    g_free(((struct precedent *)precedent)->line);
}

static GArray *gather(const struct tree_call *call, GError **error)
{
    g_autoptr(Shelf) shelf = shelf_load(call, error);
    g_autoptr(Journal) journal = shelf ? journals_decisions(shelf, error) : NULL;

    if (!journal)
        return NULL;

    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct precedent));
    g_array_set_clear_func(list, precedent_clear);
    for (guint i = 0; i < journal->entries->len; i++) {
        const struct journal_entry *entry = journal->entries->pdata[i];

        if (entry->section == JOURNAL_STANDING)
            g_array_append_vals(list,
                                &(struct precedent){journal_short_line(entry), entry->handoff}, 1);
    }
    return list;
}

static const char *project_key(const struct caller *caller)
{
    return caller->place ? caller->place->project : NULL;
}

/* One that the store could not meet has no checkout to go by. */
static gboolean are_for(const struct precedents *precedents, const struct tree_call *call)
{
    return precedents && precedents->folder == call->folder->id && precedents->caller->met &&
           call->caller->met && precedents->caller->checkout_id == call->caller->checkout_id &&
           g_strcmp0(project_key(precedents->caller), project_key(call->caller)) == 0;
}

const GArray *precedents_get(const struct tree_call *call, GError **error)
{
    struct tree *tree = call->folder->tree;
    gint64 changes = db_entry_changes(tree->db);
    g_autoptr(DbEntry) file = NULL;

    if (!project_find(call, KEPT_DECISIONS, &file, error))
        return NULL;

    gint64 kept = file ? file->content : 0;
    struct precedents *old = g_datalist_get_data(&tree->caches, CACHE);
    if (are_for(old, call) && old->list && old->kept == kept && old->changes == changes)
        return old->list;
    precedents_expect(call);

    struct precedents *fresh = g_datalist_get_data(&tree->caches, CACHE);
    fresh->kept = kept;
    fresh->changes = changes;
    return fresh->list = gather(call, error);
}

gboolean precedents_renew(struct tree *tree, gint64 now, GError **error)
{
    const struct precedents *kept = g_datalist_get_data(&tree->caches, CACHE);

    for (guint i = 0; kept && i < tree->folders->len; i++) {
        struct tree_call call = {tree->folders->pdata[i], kept->caller, now};

        if (call.folder->id == kept->folder)
            return precedents_get(&call, error) != NULL;
    }
    return TRUE;
}
