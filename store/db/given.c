#include "store/db/given.h"

#include "store/db/query.h"

gboolean db_given_put(struct db *db, struct db_conversation conversation, gint64 key,
                      gboolean imported, GBytes *sketch, GError **error)
{
    return query_run(db, error, "REPLACE INTO given VALUES (NULL, ?, ?, ?, ?, ?)", "isinb",
                     conversation.session, conversation.subagent, key, imported, sketch);
}

gboolean db_given_has(struct db *db, struct db_conversation conversation, GBytes *part,
                      gboolean *has, GError **error)
{
    static const char sql[] = "SELECT 1 FROM given WHERE session = ?"
                              " AND (subagent = ? OR imported) AND instr(sketch, ?)";

    return query_exists(
        query_start(db, sql, "isb", conversation.session, conversation.subagent, part), has, error);
}

gboolean db_given_clear(struct db *db, struct db_conversation conversation, GError **error)
{
    return query_run(db, error,
                     "DELETE FROM given WHERE session = ? AND subagent = ? AND NOT imported", "is",
                     conversation.session, conversation.subagent);
}

gboolean db_given_prune(struct db *db, int but_newest, GError **error)
{
    return query_run(db, error,
                     "DELETE FROM given WHERE id <="
                     " (SELECT id FROM given ORDER BY id DESC LIMIT 1 OFFSET ?)",
                     "n", but_newest);
}
