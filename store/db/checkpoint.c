#include "store/db/checkpoint.h"

#include "store/db/query.h"

#define COLUMNS                                                                              \
    "checkout, session, state, todos, summary, active, ended, closed, taken, branch, head, " \
    "uncommitted, patch"
#define SELECT "SELECT " COLUMNS " FROM checkpoint "

static gpointer read_checkpoint(Query *query)
{
    struct db_checkpoint *checkpoint = g_new(struct db_checkpoint, 1);

    checkpoint->checkout = query_int(query);
    checkpoint->session = query_int(query);
    checkpoint->state = query_text(query);
    checkpoint->todos = query_text(query);
    checkpoint->summary = query_text(query);
    checkpoint->active = query_int(query);
    checkpoint->ended = query_int(query) != 0;
    checkpoint->closed = query_int(query) != 0;
    checkpoint->taken = query_int(query);
    checkpoint->branch = query_text(query);
    checkpoint->head = query_text(query);
    checkpoint->uncommitted = query_text(query);
    checkpoint->patch = query_int(query);
    return checkpoint;
}

void db_checkpoint_free(struct db_checkpoint *checkpoint)
{
    if (!checkpoint)
        return;
    g_free(checkpoint->state);
    g_free(checkpoint->todos);
    g_free(checkpoint->summary);
    g_free(checkpoint->branch);
    g_free(checkpoint->head);
    g_free(checkpoint->uncommitted);
    g_free(checkpoint);
}

struct db_checkpoint *db_checkpoint_get(struct db *db, gint64 checkout, gint64 session,
                                        GError **error)
{
    struct db_checkpoint empty = {.checkout = checkout, .session = session};
    g_autoptr(DbCheckpoint) found = NULL;

    if (!query_first(
            query_start(db, SELECT "WHERE checkout = ? AND session = ?", "ii", checkout, session),
            read_checkpoint, &found, error))
        return NULL;
    return found ? g_steal_pointer(&found) : g_memdup2(&empty, sizeof empty);
}

GPtrArray *db_checkpoint_list(struct db *db, gint64 checkout, GError **error)
{
    static const char sql[] = SELECT "WHERE ?1 IN (checkout, -1) ORDER BY active DESC";

    return query_collect(query_start(db, sql, "i", checkout), read_checkpoint,
                         (GDestroyNotify)db_checkpoint_free, error);
}

gboolean db_checkpoint_save(struct db *db, const struct db_checkpoint *checkpoint, GError **error)
{
    const struct db_checkpoint *c = checkpoint;

    return query_run(db, error,
                     "REPLACE INTO checkpoint (" COLUMNS ")"
                     " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     "iisssinnisssr", c->checkout, c->session, c->state, c->todos, c->summary,
                     c->active, c->ended, c->closed, c->taken, c->branch, c->head, c->uncommitted,
                     c->patch);
}

gboolean db_checkpoint_delete(struct db *db, const struct db_checkpoint *checkpoint, GError **error)
{
    return query_run(db, error, "DELETE FROM checkpoint WHERE checkout = ? AND session = ?", "ii",
                     checkpoint->checkout, checkpoint->session);
}
