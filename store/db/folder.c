#include "store/db/folder.h"

#include "store/db/connection.h"
#include "store/db/query.h"

static gpointer read_folder(Query *query)
{
    struct db_folder *folder = g_new(struct db_folder, 1);

    folder->id = query_int(query);
    folder->path = query_text(query);
    folder->kind = (enum folder_kind)query_int(query);
    folder->paused = query_int(query) != 0;
    return folder;
}

static void folder_free(gpointer data)
{
    struct db_folder *folder = data;

    g_free(folder->path);
    g_free(folder);
}

GPtrArray *db_folder_list(struct db *db, GError **error)
{
    Query query = query_start(db, "SELECT id, path, kind, paused FROM folder ORDER BY path", "");

    return query_collect(query, read_folder, folder_free, error);
}

gboolean db_folder_find(struct db *db, const char *path, gint64 *id, GError **error)
{
    return query_value(db, id, error, "SELECT id FROM folder WHERE path = ?", "s", path);
}

gint64 db_folder_ensure(struct db *db, const char *path, enum folder_kind kind, GError **error)
{
    gint64 id;

    if (!query_run(db, error, "INSERT OR IGNORE INTO folder (path, kind) VALUES (?, ?)", "sn", path,
                   kind) ||
        !query_value(db, &id, error, "SELECT id FROM folder WHERE path = ? AND kind = ?", "sn",
                     path, kind))
        return 0;
    if (!id)
        error_set(error, EINVAL, "%s is in the store as a folder of %s; choose another folder",
                  path, kind == FOLDER_MEMORY ? "handoffs" : "memory");
    return id;
}

gboolean db_folder_move(struct db *db, gint64 id, const char *path, GError **error)
{
    if (!db_begin(db, DB_DURABLE, error))
        return FALSE;

    gboolean ok =
        query_run(db, error,
                  "UPDATE folder SET path = path || '.replaced-' || id WHERE path = ? AND id != ?",
                  "si", path, id) &&
        query_run(db, error, "UPDATE folder SET path = ? WHERE id = ?", "si", path, id);
    return db_end(db, ok, error);
}

gboolean db_folder_set_paused(struct db *db, gint64 id, gboolean paused, GError **error)
{
    static const char sql[] = "UPDATE folder SET paused = ?1 WHERE id = ?2 AND paused != ?1";

    return db_begin(db, DB_DURABLE, error) &&
           db_end(db, query_run(db, error, sql, "ni", paused, id), error);
}

gboolean db_folder_is_from_backup(struct db *db, gint64 id, gboolean *is, GError **error)
{
    gint64 last;

    if (!query_value(
            db, &last, error,
            "SELECT max(time) FROM name n JOIN version v ON v.name = n.id WHERE folder = ?", "i",
            id))
        return FALSE;
    *is = last && last < db->born;
    return TRUE;
}

GHashTable *db_folder_list_named(struct db *db, GError **error)
{
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(Query) query = query_start(db, "SELECT project, path FROM named_folder", "");

    while (query_step(&query)) {
        char *project = query_text(&query);

        g_hash_table_insert(named, project, query_text(&query));
    }
    return query_finish(&query, error) ? g_steal_pointer(&named) : NULL;
}

gboolean db_folder_set_named(struct db *db, const char *project, const char *path, GError **error)
{
    if (!db_begin(db, DB_RELAXED, error))
        return FALSE;

    gboolean ok =
        path ? query_run(db, error, "REPLACE INTO named_folder VALUES (?, ?)", "ss", project, path)
             : query_run(db, error, "DELETE FROM named_folder WHERE project = ?", "s", project);
    return db_end(db, ok, error);
}
