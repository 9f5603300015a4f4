#include "store/db/last_read.h"

#include "store/db/entry.h"
#include "store/db/query.h"

#define SELECT_BASE "SELECT id, session, program, process, kind, content, version FROM base "

static gpointer read_base(Query *query)
{
    struct db_last_read *base = g_new(struct db_last_read, 1);

    base->id = query_int(query);
    base->session = query_int(query);
    base->program = query_text(query);
    base->process = query_text(query);
    base->kind = (enum last_read_kind)query_int(query);
    base->content = query_int(query);
    base->version = query_int(query);
    return base;
}

static void base_free(gpointer data)
{
    struct db_last_read *base = data;

    g_free(base->program);
    g_free(base->process);
    g_free(base);
}

GPtrArray *db_last_read_list(struct db *db, gint64 folder, const char *path, gint64 session,
                             GError **error)
{
    static const char sql[] =
        SELECT_BASE "WHERE session = ? AND folder = ? AND path = ? ORDER BY id";

    return query_collect(query_start(db, sql, "iis", session, folder, path), read_base, base_free,
                         error);
}

GPtrArray *db_last_read_list_old(struct db *db, int but_newest, GError **error)
{
    static const char sql[] = SELECT_BASE
        "WHERE id <= (SELECT id FROM base ORDER BY id DESC LIMIT 1 OFFSET ?) ORDER BY id";

    return query_collect(query_start(db, sql, "n", but_newest), read_base, base_free, error);
}

gboolean db_last_read_add(struct db *db, gint64 folder, const char *path,
                          const struct db_last_read *base, GError **error)
{
    return query_run(db, error,
                     "INSERT INTO base (folder, path, session, program, process, kind, content,"
                     " version) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                     "isissnii", folder, path, base->session, base->program, base->process,
                     base->kind, base->content, base->version);
}

gboolean db_last_read_set_content(struct db *db, gint64 id, gint64 content, GError **error)
{
    return query_run(db, error, "UPDATE base SET content = ? WHERE id = ?", "ii", content, id);
}

gboolean db_last_read_delete(struct db *db, gint64 id, GError **error)
{
    return query_run(db, error, "DELETE FROM base WHERE id = ?", "i", id);
}

gboolean db_last_read_forget(struct db *db, gint64 folder, const char *path, GError **error)
{
    return query_run(
        db, error,
        "DELETE FROM base WHERE folder = ?1 AND iif(?2 NOT NULL, path = ?2, NOT EXISTS ("
        " SELECT 1 FROM entry WHERE folder = ?1 AND path = base.path AND role != ?3))",
        "isn", folder, path, ROLE_PAGE);
}
