#include "store/db/claim.h"

#include "store/db/query.h"

#define COLUMNS "checkout, session, name, pattern, time, active"

static gpointer read_claim(Query *query)
{
    struct db_claim *claim = g_new(struct db_claim, 1);

    claim->checkout = query_int(query);
    claim->session = query_int(query);
    claim->name = query_text(query);
    claim->pattern = query_text(query);
    claim->time = query_int(query);
    claim->active = query_int(query);
    return claim;
}

struct db_claim *db_claim_copy(const struct db_claim *claim)
{
    struct db_claim *copy = g_memdup2(claim, sizeof *claim);

    copy->name = g_strdup(claim->name);
    copy->pattern = g_strdup(claim->pattern);
    return copy;
}

static void claim_free(gpointer data)
{
    struct db_claim *claim = data;

    g_free(claim->name);
    g_free(claim->pattern);
    g_free(claim);
}

GPtrArray *db_claim_list(struct db *db, gint64 checkout, GError **error)
{
    static const char sql[] =
        "SELECT " COLUMNS " FROM claim WHERE ?1 IN (checkout, -1) ORDER BY rowid";

    return query_collect(query_start(db, sql, "i", checkout), read_claim, claim_free, error);
}

gboolean db_claim_add(struct db *db, const struct db_claim *claim, GError **error)
{
    return query_run(
        db, error, "INSERT OR IGNORE INTO claim (" COLUMNS ") VALUES (?, ?, ?, ?, ?, ?)", "iissii",
        claim->checkout, claim->session, claim->name, claim->pattern, claim->time, claim->active);
}

gboolean db_claim_delete(struct db *db, const struct db_claim *claim, GError **error)
{
    return query_run(
        db, error,
        "DELETE FROM claim WHERE checkout = ? AND session = ? AND name = ? AND pattern = ?", "iiss",
        claim->checkout, claim->session, claim->name, claim->pattern);
}

gboolean db_claim_delete_session(struct db *db, gint64 session, GError **error)
{
    return query_run(db, error, "DELETE FROM claim WHERE session = ?", "i", session);
}

gboolean db_claim_rewind(struct db *db, gint64 after, gint64 now, GError **error)
{
    return query_run(db, error, "UPDATE claim SET active = ? WHERE active > ?", "ii", now, after);
}

gboolean db_claim_renew(struct db *db, gint64 session, gint64 after, gint64 before, gint64 now,
                        GError **error)
{
    return query_run(db, error,
                     "UPDATE claim SET active = ? WHERE session = ? AND active > ? AND active < ?",
                     "iiii", now, session, after, before);
}
