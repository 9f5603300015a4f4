#include "store/db/base.h"

#include "store/db/entry.h"
#include "store/db/query.h"

gboolean db_base_get(struct db *db, gint64 folder, const char *path, const char *holder,
                     struct db_base *base, GError **error)
{
    g_auto(Query) query = query_start(db,
                                      "SELECT content, version, time, was_read FROM base"
                                      " WHERE folder = ? AND path = ? AND holder = ?",
                                      "iss", folder, path, holder);

    *base = (struct db_base){0};
    if (query_step(&query)) {
        base->content = query_int(&query);
        base->version = query_int(&query);
        base->time = query_int(&query);
        base->was_read = query_int(&query) != 0;
    }
    return query_finish(&query, error);
}

gboolean db_base_put(struct db *db, gint64 folder, const char *path, const char *holder,
                     const struct db_base *base, GError **error)
{
    return query_run(db, error,
                     "REPLACE INTO base (folder, path, holder, content, version, time, was_read)"
                     " VALUES (?, ?, ?, ?, ?, ?, ?)",
                     "issiiin", folder, path, holder, base->content, base->version, base->time,
                     base->was_read);
}

GPtrArray *db_base_holders(struct db *db, GError **error)
{
    return query_strings(query_start(db, "SELECT DISTINCT holder FROM base", ""), error);
}

gboolean db_base_prune(struct db *db, const char *holder, gint64 time, GError **error)
{
    return query_run(db, error, "DELETE FROM base WHERE coalesce(holder = ?, 1) AND time < ?", "si",
                     holder, time);
}

gboolean db_base_forget(struct db *db, gint64 folder, const char *path, GError **error)
{
    return query_run(db, error,
                     "DELETE FROM base WHERE folder = ?1 AND (path = ?2 OR path NOT IN ("
                     " SELECT path FROM entry WHERE folder = ?1 AND role != ?3))",
                     "isn", folder, path, ROLE_PAGE);
}
