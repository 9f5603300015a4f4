#include "store/db/move.h"

#include "store/db/query.h"

void db_move_clear(struct db_move *move)
{
    g_free(move->source);
    g_free(move->target);
}

gboolean db_move_get(struct db *db, gint64 folder, struct db_move *move, GError **error)
{
    g_auto(Query) query =
        query_start(db, "SELECT source, target FROM move WHERE folder = ?", "i", folder);

    if (query_step(&query)) {
        move->source = query_text(&query);
        move->target = query_text(&query);
    }
    return query_finish(&query, error);
}

gboolean db_move_begin(struct db *db, gint64 folder, const char *source, const char *target,
                       GError **error)
{
    return query_run(db, error, "INSERT INTO move VALUES (?, ?, ?)", "iss", folder, source, target);
}

gboolean db_move_end(struct db *db, gint64 folder, GError **error)
{
    return query_run(db, error, "DELETE FROM move WHERE folder = ?", "i", folder);
}
