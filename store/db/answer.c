#include "store/db/answer.h"

#include "store/db/query.h"

gboolean db_answer_get(struct db *db, const char *key, struct db_answer *answer, GError **error)
{
    g_auto(Query) query =
        query_start(db, "SELECT author, taker, time FROM answer WHERE key = ?", "s", key);

    *answer = (struct db_answer){0};
    if (query_step(&query)) {
        answer->author = query_int(&query);
        answer->taker = query_int(&query);
        answer->time = query_int(&query);
    }
    return query_finish(&query, error);
}

gboolean db_answer_put(struct db *db, const char *key, const struct db_answer *answer,
                       GError **error)
{
    return query_run(db, error, "REPLACE INTO answer VALUES (?, ?, ?, ?)", "srri", key,
                     answer->author, answer->taker, answer->time);
}

gboolean db_answer_prune(struct db *db, gint64 time, GError **error)
{
    return query_run(db, error, "DELETE FROM answer WHERE time < ?", "i", time);
}
