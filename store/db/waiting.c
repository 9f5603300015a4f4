#include "store/db/waiting.h"

#include "store/db/content.h"
#include "store/db/query.h"

#define NAME "(SELECT id FROM name WHERE folder = ?1 AND path = ?2)"

static gpointer read_waiting(Query *query)
{
    struct db_waiting *waiting = g_new(struct db_waiting, 1);

    waiting->folder = query_int(query);
    waiting->path = query_text(query);
    waiting->base = query_int(query);
    waiting->confirmed = query_int(query);
    waiting->folder_path = query_text(query);
    return waiting;
}

static void waiting_free(gpointer data)
{
    struct db_waiting *waiting = data;

    g_free(waiting->path);
    g_free(waiting->folder_path);
    g_free(waiting);
}

/* A base may have been forgotten since. */
GPtrArray *db_waiting_list(struct db *db, gint64 folder, GError **error)
{
    static const char sql[] =
        "SELECT w.folder, w.path, c.id, w.confirmed, f.path FROM waiting w"
        " JOIN folder f ON f.id = w.folder LEFT JOIN content c ON c.id = w.base"
        " WHERE ? IN (0, w.folder) ORDER BY 5, 2";

    return query_collect(query_start(db, sql, "i", folder), read_waiting, waiting_free, error);
}

gboolean db_waiting_save(struct db *db, const struct db_waiting *waiting, GError **error)
{
    return query_run(db, error, "REPLACE INTO waiting VALUES (?, ?, ?, ?)", "isrr", waiting->folder,
                     waiting->path, waiting->base, waiting->confirmed);
}

gboolean db_waiting_delete(struct db *db, const struct db_waiting *waiting, GError **error)
{
    return query_run(db, error, "DELETE FROM waiting WHERE folder = ? AND path = ?", "is",
                     waiting->folder, waiting->path);
}

gboolean db_waiting_clear(struct db *db, gint64 folder, GError **error)
{
    return query_run(db, error, "DELETE FROM waiting WHERE folder = ?", "i", folder);
}

gboolean db_waiting_confirm_since(struct db *db, gint64 since, GError **error)
{
    return query_run(db, error,
                     "REPLACE INTO waiting SELECT n.folder, n.path, NULL, max(v.id) FROM version v"
                     " CROSS JOIN name n ON n.id = v.name WHERE v.id > ?"
                     " AND EXISTS (SELECT 1 FROM sync) GROUP BY v.name",
                     "i", since);
}

gboolean db_path_once_held(struct db *db, gint64 folder, const char *path, gint64 until,
                           GBytes *bytes, gboolean *held, GError **error)
{
    g_auto(Query) query =
        query_start(db,
                    "SELECT DISTINCT c.id FROM version v JOIN content c ON c.id = v.content"
                    " WHERE v.name = " NAME " AND v.id <= ?3 AND c.size = ?4",
                    "isii", folder, path, until, (gint64)g_bytes_get_size(bytes));

    for (*held = FALSE; !*held && query_step(&query);) {
        g_autoptr(GBytes) old = db_content_get(db, query_int(&query), error);

        if (!old)
            return FALSE;
        *held = g_bytes_equal(old, bytes);
    }
    return query_finish(&query, error);
}

gboolean db_folder_has_newer(struct db *db, gint64 folder, const char *path, gint64 id,
                             gboolean *has, GError **error)
{
    static const char sql[] = "SELECT 1 FROM name n JOIN version v"
                              " ON v.id = (SELECT max(id) FROM version WHERE name = n.id)"
                              " WHERE n.folder = ?1 AND v.content NOT NULL AND v.id < ?3"
                              " AND v.id > (SELECT min(id) FROM version WHERE name = " NAME ")";

    return query_exists(query_start(db, sql, "isi", folder, path, id), has, error);
}
