#include "store/db/delivery.h"

#include "store/db/query.h"

static char *join_ids(const GArray *ids)
{
    GString *text = g_string_new(" ");

    for (guint i = 0; i < ids->len; i++)
        g_string_append_printf(text, "%" G_GINT64_FORMAT " ", g_array_index(ids, gint64, i));
    return g_string_free(text, FALSE);
}

static GArray *read_ids(Query *query)
{
    g_autofree char *text = query_text(query);
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    char *at = text;

    for (gint64 id; (id = g_ascii_strtoll(at, &at, 10)) != 0;)
        g_array_append_val(ids, id);
    return ids;
}

static gpointer read_delivery(Query *query)
{
    struct db_delivery *delivery = g_new(struct db_delivery, 1);

    delivery->session = query_int(query);
    delivery->process = query_text(query);
    delivery->way = (enum delivery_way)query_int(query);
    delivery->whole = read_ids(query);
    delivery->listed = read_ids(query);
    delivery->time = query_int(query);
    delivery->bytes = query_int(query);
    return delivery;
}

static void delivery_free(gpointer data)
{
    struct db_delivery *delivery = data;

    g_free(delivery->process);
    g_array_unref(delivery->whole);
    g_array_unref(delivery->listed);
    g_free(delivery);
}

gboolean db_delivery_add(struct db *db, const struct db_delivery *delivery, GError **error)
{
    g_autofree char *whole = join_ids(delivery->whole);
    g_autofree char *listed = join_ids(delivery->listed);

    return query_run(db, error, "REPLACE INTO delivery VALUES (?, ?, ?, ?, ?, ?, ?)", "isnssii",
                     delivery->session, delivery->process, delivery->way, whole, listed,
                     delivery->time, delivery->bytes);
}

GPtrArray *db_delivery_of_session(struct db *db, gint64 session, GError **error)
{
    static const char sql[] = "SELECT session, process, way, whole, listed, time, bytes"
                              " FROM delivery WHERE session = ? ORDER BY time";

    return query_collect(query_start(db, sql, "i", session), read_delivery, delivery_free, error);
}

gboolean db_delivery_process_loads(struct db *db, const char *process, gboolean *loads,
                                   GError **error)
{
    Query query = query_start(db, "SELECT 1 FROM delivery WHERE process = ? AND way IN (?, ?)",
                              "snn", process, WAY_IMPORT, WAY_USERS_HOOK);

    return query_exists(query, loads, error);
}

gboolean db_delivery_prune(struct db *db, gint64 time, GError **error)
{
    return query_run(db, error, "DELETE FROM delivery WHERE time < ?", "i", time);
}
