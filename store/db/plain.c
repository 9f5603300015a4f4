#include "store/db/plain.h"

#include "store/db/query.h"

#define SELECT_FROM(table)                                                                    \
    "SELECT p.path, e.mode, e.content, e.mtime, copied_mode, copied_content, copied_mtime,"   \
    " disk_inode, disk_size, disk_mtime, disk_ctime, sending_mode IS NOT NULL, sending_mode," \
    " sending_content FROM " table " LEFT JOIN entry e USING (folder, path) WHERE p.folder = ?1"
#define SELECT_ANY SELECT_FROM("plain p")
#define SELECT_DIRTY SELECT_FROM("plain p INDEXED BY plain_dirty") " AND dirty"

#define IS_FOLDER(mode) "(" mode " & 0xf000 = 0x4000)"
#define MUST_GO "(e.mode IS NULL OR (" IS_FOLDER("copied_mode") " AND NOT " IS_FOLDER("e.mode") "))"

void db_plain_free(struct db_plain *plain)
{
    g_free(plain->path);
    g_free(plain);
}

static void read_state(Query *query, struct db_plain_state *state)
{
    state->mode = (guint32)query_int(query);
    state->content = query_int(query);
    state->mtime = query_int(query);
}

static gpointer read_row(Query *query)
{
    struct db_plain *plain = g_new0(struct db_plain, 1);

    plain->path = query_text(query);
    read_state(query, &plain->wanted);
    read_state(query, &plain->copied);
    plain->disk_inode = query_int(query);
    plain->disk_size = query_int(query);
    plain->disk_mtime = query_int(query);
    plain->disk_ctime = query_int(query);
    plain->is_sending = query_int(query) != 0;
    plain->sending.mode = (guint32)query_int(query);
    plain->sending.content = query_int(query);
    return plain;
}

static GPtrArray *collect(Query query, GError **error)
{
    return query_collect(query, read_row, (GDestroyNotify)db_plain_free, error);
}

struct db_plain *db_plain_get(struct db *db, gint64 folder, const char *path, GError **error)
{
    struct db_plain *plain = NULL;

    if (!query_first(query_start(db, SELECT_ANY " AND p.path = ?2", "is", folder, path), read_row,
                     &plain, error))
        return NULL;
    if (!plain) {
        plain = g_new0(struct db_plain, 1);
        plain->path = g_strdup(path);
    }
    return plain;
}

GPtrArray *db_plain_below(struct db *db, gint64 folder, const char *path, const char *after,
                          guint limit, GError **error)
{
    /* BELOW(), with one lower bound, so that each page starts with a seek. */
    return collect(query_start(db,
                               SELECT_ANY " AND p.path > max(?3, iif(?2 = '', '', ?2 || '/'))"
                                          " AND p.path < iif(?2 = '', x'', ?2 || '0')"
                                          " ORDER BY p.path LIMIT ?4",
                               "issn", folder, path, after, (int)limit),
                   error);
}

GPtrArray *db_plain_to_put(struct db *db, gint64 folder, guint limit, GError **error)
{
    return collect(query_start(db, SELECT_DIRTY " AND NOT " MUST_GO " ORDER BY p.path LIMIT ?2",
                               "in", folder, (int)limit),
                   error);
}

GPtrArray *db_plain_to_remove(struct db *db, gint64 folder, guint limit, GError **error)
{
    return collect(query_start(db, SELECT_DIRTY " AND " MUST_GO " ORDER BY p.path DESC LIMIT ?2",
                               "in", folder, (int)limit),
                   error);
}

static gboolean forget(struct db *db, gint64 folder, const char *path, GError **error)
{
    return query_run(db, error,
                     "DELETE FROM plain WHERE folder = ?1 AND path = ?2"
                     " AND NOT EXISTS (SELECT 1 FROM entry WHERE folder = ?1 AND path = ?2)",
                     "is", folder, path);
}

gboolean db_plain_save(struct db *db, gint64 folder, const struct db_plain *plain, GError **error)
{
    static const char sql[] =
        "REPLACE INTO plain (folder, path, copied_mode, copied_content, copied_mtime, disk_inode,"
        " disk_size, disk_mtime, disk_ctime, sending_mode, sending_content, dirty)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, -1), ?, ?10 != -1 OR NOT EXISTS ("
        "  SELECT 1 FROM entry WHERE folder = ?1 AND path = ?2"
        "  AND mode = ?3 AND content IS ?4 AND mtime = ?5))";

    return query_run(db, error, sql, "isnriiiiinr", folder, plain->path, (int)plain->copied.mode,
                     plain->copied.content, plain->copied.mtime, plain->disk_inode,
                     plain->disk_size, plain->disk_mtime, plain->disk_ctime,
                     plain->is_sending ? (int)plain->sending.mode : -1,
                     plain->is_sending ? plain->sending.content : 0) &&
           (plain->copied.mode || plain->is_sending || forget(db, folder, plain->path, error));
}

gboolean db_plain_clean(struct db *db, gint64 folder, const struct db_plain *plain, GError **error)
{
    if (!plain->wanted.mode)
        return forget(db, folder, plain->path, error);
    return query_run(db, error,
                     "UPDATE plain SET dirty = 0, copied_content = ? WHERE folder = ? AND path = ?",
                     "ris", plain->wanted.content, folder, plain->path);
}

gboolean db_plain_forget_copies(struct db *db, gint64 folder, GError **error)
{
    return query_run(db, error, "DELETE FROM plain WHERE folder = ? AND path != ''", "i", folder) &&
           query_run(db, error,
                     "INSERT INTO plain (folder, path)"
                     " SELECT folder, path FROM entry WHERE folder = ? AND path != ''",
                     "i", folder);
}

gboolean db_plain_forget_root(struct db *db, gint64 folder, GError **error)
{
    return query_run(db, error,
                     "UPDATE plain SET copied_mode = 0, sending_mode = NULL"
                     " WHERE folder = ? AND path = '' AND copied_mode",
                     "i", folder);
}
