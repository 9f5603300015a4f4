/* The pages as they are served: the stored ones, or while those are git's, the ones in memory. */
#include "fs/core/files.h"
#include "fs/memory/index.h"

gboolean index_is_reserved(const char *path)
{
    return index_page_number(path) == 1 || g_str_equal(path, HIDDEN_NAME);
}

GBytes *index_stored_text(const struct tree_call *call, const char *path, GError **error)
{
    g_autoptr(DbEntry) entry = NULL;

    if (!files_find(call, path, &entry, error))
        return NULL;
    return entry && entry->role == ROLE_PAGE ? files_read(call, entry, error)
                                             : g_bytes_new(NULL, 0);
}

GPtrArray *index_load_stored_pages(const struct tree_call *call, GError **error)
{
    g_autoptr(GPtrArray) entries =
        db_entry_newest_first(call_db(call), call->folder->id, ROLE_PAGE, error);
    g_autoptr(GPtrArray) pages = entries ? index_pages_new() : NULL;

    for (guint i = 0; entries && i < entries->len; i++) {
        const struct db_entry *entry = entries->pdata[i];
        g_autoptr(GBytes) text = files_read(call, entry, error);

        if (!text)
            return NULL;
        if (index_page_number(entry->path))
            index_pages_add(pages, index_page_number(entry->path), text);
    }
    return g_steal_pointer(&pages);
}

GPtrArray *index_load_pages(const struct tree_call *call, GError **error)
{
    GPtrArray *laid_out = memory_state_of(call->folder)->laid_out;

    return laid_out ? g_ptr_array_ref(laid_out) : index_load_stored_pages(call, error);
}

gboolean index_is_common(const struct tree_folder *folder, const char *path)
{
    struct db_memory_status status;

    if (!index_page_number(path))
        return !g_str_equal(path, HIDDEN_NAME);
    return db_memory_status(folder->tree->db, folder->id, &status, NULL) &&
           status.git != MEMORY_GIT_HOLDS;
}

gboolean index_has_laid_out(const struct tree_call *call, const char *path)
{
    return index_pages_find(memory_state_of(call->folder)->laid_out, index_page_number(path)) !=
           NULL;
}

/* Whether a stored entry is there for a caller other than git. */
static gboolean is_shown(const struct tree_call *call, const struct db_entry *entry)
{
    return entry->role != ROLE_PAGE ||
           (memory_state_of(call->folder)->laid_out ? index_has_laid_out(call, entry->path)
                                                    : index_page_number(entry->path) > 0);
}

gboolean index_look(const struct tree_call *call, const char *path, struct item *item,
                    GError **error)
{
    const struct memory_state *state = memory_state_of(call->folder);
    GBytes *text = index_pages_find(state->laid_out, index_page_number(path));
    g_autoptr(DbEntry) entry = NULL;

    if (!files_find(call, path, &entry, error))
        return FALSE;
    if (entry && is_shown(call, entry)) {
        item_from_entry(item, g_steal_pointer(&entry));
    } else if (text) {
        item_generate(item, path, S_IFREG | 0644, NULL, state->mtime);
        item->stat.nature = TREE_STORED;
    } else {
        return failure_on(error, ENOENT, path);
    }
    return !text || item_cover(call, item, text, state->generation, error);
}

GPtrArray *index_list(const struct tree_call *call, GError **error)
{
    g_autoptr(GPtrArray) entries = db_entry_children(call_db(call), call->folder->id, "", error);
    g_autoptr(GHashTable) stored = g_hash_table_new(NULL, NULL);
    GPtrArray *names = entries ? names_new() : NULL,
              *laid_out = memory_state_of(call->folder)->laid_out;

    for (guint i = 0; entries && i < entries->len; i++) {
        const struct db_entry *entry = entries->pdata[i];

        if (is_shown(call, entry))
            names_add_entry(names, entry);
        if (laid_out)
            g_hash_table_add(stored, GUINT_TO_POINTER(index_page_number(entry->path)));
    }
    for (guint i = 0; names && laid_out && i < laid_out->len; i++) {
        const struct index_page *page = laid_out->pdata[i];
        g_autofree char *name = index_page_name(page->number);

        if (!g_hash_table_contains(stored, GUINT_TO_POINTER(page->number)))
            names_add_generated(names, "", name, S_IFREG | 0644);
    }
    return names;
}
