#include "fs/history/search_remarks.h"

#include "fs/core/project_folders.h"
#include "fs/history/gone_files.h"

/* Not its rank, since the search may have been made again by the time of the answer. */
static gint64 key_of(const struct search_result *result)
{
    return (gint64)g_str_hash(result->path) * G_MAXINT32 + result->line;
}

/* A topic is about one thing. In these, the rest has no bearing on the lines that were found. */
static gboolean is_collection(const struct db_entry *entry)
{
    return entry->role != ROLE_TOPIC || project_is_kept(entry->path);
}

static gboolean ask_about(struct db *db, gint64 folder, const char *path, const char *snippet,
                          gint64 key, struct repo_query *repo_query, GError **error)
{
    g_autoptr(DbEntry) entry = NULL;

    if (!db_entry_find(db, folder, path, &entry, error))
        return FALSE;
    if (!entry)
        return TRUE;

    g_autoptr(GBytes) note =
        is_collection(entry)
            ? bytes_from_text(snippet)
            : db_content_get_start(db, entry->content, GONE_FILES_MAX_BYTES, error);
    if (note)
        gone_files_ask(repo_query, key, note, note);
    return note != NULL;
}

gboolean search_remarks_ask(struct tree *tree, const struct caller *caller,
                            const struct search_results *results, struct repo_query *repo_query,
                            GError **error)
{
    g_autofree char *memory =
        tree->host.memory_folder(caller->checkout->main_root, FALSE, tree->host.data);
    gint64 folder;

    if (!db_folder_find(tree->db, memory, &folder, error))
        return FALSE;
    for (guint i = 0; i < results->best->len; i++) {
        const struct search_result *result = &g_array_index(results->best, struct search_result, i);
        const char *path = path_below(result->path, memory);

        if (path &&
            !ask_about(tree->db, folder, path, result->snippet, key_of(result), repo_query, error))
            return FALSE;
    }
    return TRUE;
}

void search_remarks_add(struct search_results *results, const struct repo_query *repo_query)
{
    for (guint i = 0; i < results->best->len; i++) {
        struct search_result *result = &g_array_index(results->best, struct search_result, i);

        text_replace(&result->remark, gone_files_remark(repo_query, key_of(result)));
    }
}
