#include "store/db/memory.h"

#include "store/base/bytes.h"
#include "store/db/query.h"

#define TOPIC_COLUMNS "entry, name, description, type, pinned, superseded, held_by, held_since"
#define SELECT_TOPIC "SELECT " TOPIC_COLUMNS ", path, mtime FROM "

/* The order of a CROSS JOIN says which table's index is used. */
#define BY_ENTRY "entry CROSS JOIN topic ON entry.id = topic.entry "
#define BY_TOPIC "topic CROSS JOIN entry ON entry.id = topic.entry "

#define NAME "(SELECT id FROM name WHERE folder = ?1 AND path = ?2)"

static void decode_times(GArray *times, GBytes *blob)
{
    gsize size;
    const char *data = bytes_data(blob, &size);

    g_array_append_vals(times, data, (guint)(size / sizeof(gint64)));
    for (guint i = 0; i < times->len; i++)
        g_array_index(times, gint64, i) = GINT64_FROM_LE(g_array_index(times, gint64, i));
}

static GBytes *encode_times(const GArray *times)
{
    gint64 *blob = g_new(gint64, times->len);

    for (guint i = 0; i < times->len; i++)
        blob[i] = GINT64_TO_LE(g_array_index(times, gint64, i));
    return g_bytes_new_take(blob, times->len * sizeof *blob);
}

struct db_memory *db_memory_get(struct db *db, gint64 folder, GError **error)
{
    g_auto(Query) query = query_start(db,
                                      "SELECT coalesce(times, x''), notes, mode, mtime, mark,"
                                      " checkout, notice, notice_time FROM memory WHERE folder = ?",
                                      "i", folder);
    g_autoptr(DbMemory) memory = g_new0(struct db_memory, 1);

    memory->times = g_array_new(FALSE, FALSE, sizeof(gint64));
    if (query_step(&query)) {
        g_autoptr(GBytes) times = query_bytes(&query);

        decode_times(memory->times, times);
        memory->notes = query_int(&query);
        memory->mode = (guint32)query_int(&query);
        memory->mtime = query_int(&query);
        memory->mark = query_text(&query);
        memory->checkout = query_int(&query);
        memory->notice = query_text(&query);
        memory->notice_time = query_int(&query);
    }
    return query_finish(&query, error) ? g_steal_pointer(&memory) : NULL;
}

gboolean db_memory_save(struct db *db, gint64 folder, const struct db_memory *memory,
                        GError **error)
{
    g_autoptr(GBytes) times = encode_times(memory->times);

    return query_run(db, error,
                     "INSERT INTO memory (folder, times, notes, mode, mtime, mark, checkout, "
                     "notice, notice_time,"
                     " stale) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0) ON CONFLICT DO UPDATE"
                     " SET (times, notes, mode, mtime, mark, checkout, notice, notice_time) ="
                     " (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
                     "ibrnisrsi", folder, times, memory->notes, (int)memory->mode, memory->mtime,
                     memory->mark, memory->checkout, memory->notice, memory->notice_time);
}

void db_memory_free(struct db_memory *memory)
{
    if (!memory)
        return;
    g_array_unref(memory->times);
    g_free(memory->mark);
    g_free(memory->notice);
    g_free(memory);
}

gboolean db_memory_status(struct db *db, gint64 folder, struct db_memory_status *status,
                          GError **error)
{
    g_auto(Query) query =
        query_start(db, "SELECT stale, git FROM memory WHERE folder = ?", "i", folder);

    *status = (struct db_memory_status){0};
    if (query_step(&query)) {
        status->stale = (enum memory_stale)query_int(&query);
        status->git = (enum memory_git)query_int(&query);
    }
    return query_finish(&query, error);
}

gboolean db_memory_set_git(struct db *db, gint64 folder, enum memory_git git, GError **error)
{
    return query_run(db, error, "UPDATE memory SET git = ? WHERE folder = ?", "ni", git, folder);
}

gboolean db_memory_set_stale(struct db *db, gint64 folder, enum memory_stale stale, GError **error)
{
    return query_run(
        db, error, "UPDATE memory SET stale = ?2 WHERE folder = ?1 AND iif(?2, stale < ?2, stale)",
        "in", folder, stale);
}

gboolean db_topic_save(struct db *db, const struct db_topic *topic, GError **error)
{
    return query_run(db, error,
                     "INSERT INTO topic (" TOPIC_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
                     " ON CONFLICT DO UPDATE"
                     " SET (name, description, type, pinned, superseded) = (?2, ?3, ?4, ?5, ?6)",
                     "isssnnri", topic->entry, topic->name, topic->description, topic->type,
                     topic->pinned, topic->superseded, topic->held_by, topic->since);
}

gboolean db_topic_delete(struct db *db, gint64 entry, GError **error)
{
    return query_run(db, error, "DELETE FROM topic WHERE entry = ?", "i", entry);
}

gboolean db_topic_release(struct db *db, gint64 entry, GError **error)
{
    return query_run(db, error, "UPDATE topic SET held_by = NULL WHERE entry = ?", "i", entry);
}

static gpointer read_topic(Query *query)
{
    struct db_topic *topic = g_new(struct db_topic, 1);

    topic->entry = query_int(query);
    topic->name = query_text(query);
    topic->description = query_text(query);
    topic->type = query_text(query);
    topic->pinned = query_int(query) != 0;
    topic->superseded = query_int(query) != 0;
    topic->held_by = query_int(query);
    topic->since = query_int(query);
    topic->path = query_text(query);
    topic->mtime = query_int(query);
    return topic;
}

void db_topic_free(struct db_topic *topic)
{
    if (!topic)
        return;
    g_free(topic->name);
    g_free(topic->description);
    g_free(topic->type);
    g_free(topic->path);
    g_free(topic);
}

gboolean db_topic_get(struct db *db, gint64 folder, gint64 entry, struct db_topic **topic,
                      GError **error)
{
    static const char sql[] = SELECT_TOPIC BY_TOPIC "WHERE entry = ? AND folder = ?";

    return query_first(query_start(db, sql, "ii", entry, folder), read_topic, topic, error);
}

gboolean db_topic_any(struct db *db, gint64 folder, gboolean *found, GError **error)
{
    static const char sql[] = "SELECT 1 FROM " BY_ENTRY "WHERE folder = ?";

    return query_exists(query_start(db, sql, "i", folder), found, error);
}

static GPtrArray *collect(Query query, GError **error)
{
    return query_collect(query, read_topic, (GDestroyNotify)db_topic_free, error);
}

GPtrArray *db_topic_list(struct db *db, gint64 folder, GError **error)
{
    static const char sql[] = SELECT_TOPIC BY_ENTRY "WHERE folder = ? ORDER BY path";

    return collect(query_start(db, sql, "i", folder), error);
}

GPtrArray *db_topic_list_held(struct db *db, gint64 folder, GError **error)
{
    static const char sql[] = SELECT_TOPIC BY_TOPIC "WHERE held_by NOT NULL AND folder = ?";

    return collect(query_start(db, sql, "i", folder), error);
}

GPtrArray *db_topic_list_of_type(struct db *db, gint64 folder, const char *type, GError **error)
{
    static const char sql[] =
        SELECT_TOPIC BY_TOPIC "WHERE type = ? AND folder = ? ORDER BY mtime DESC, path";

    return collect(query_start(db, sql, "si", type, folder), error);
}

GPtrArray *db_topic_list_outdated(struct db *db, gint64 folder, GError **error)
{
    static const char sql[] = SELECT_TOPIC BY_ENTRY "WHERE folder = ? AND superseded IS NULL";

    return collect(query_start(db, sql, "i", folder), error);
}

gboolean db_topic_note_read(struct db *db, gint64 folder, const char *path, gint64 session,
                            gint64 time, GError **error)
{
    return query_run(db, error,
                     "INSERT INTO topic_read (name, session, time)"
                     " SELECT id, ?3, ?4 FROM name WHERE folder = ?1 AND path = ?2"
                     " ON CONFLICT DO UPDATE SET time = ?4",
                     "isii", folder, path, session, time);
}

static gboolean read_use(Query started, struct db_topic_use *use, GError **error)
{
    g_auto(Query) query = started;

    if (query_step(&query)) {
        use->sessions = (guint)query_int(&query);
        use->last_read = query_int(&query);
    }
    return query_finish(&query, error);
}

gboolean db_topic_use(struct db *db, gint64 folder, const char *path, struct db_topic_use *use,
                      GError **error)
{
    static const char sql[] = "SELECT count(*), max(time) FROM topic_read WHERE name = " NAME;

    return read_use(query_start(db, sql, "is", folder, path), use, error);
}

gboolean db_topic_ranked_use(struct db *db, gint64 folder, const char *path,
                             struct db_topic_use *use, GError **error)
{
    static const char sql[] =
        "SELECT count(ranked), max(ranked) FROM topic_read WHERE name = " NAME;

    return read_use(query_start(db, sql, "is", folder, path), use, error);
}

#define READ_PATHS                                                                                \
    "SELECT DISTINCT path FROM topic_read r CROSS JOIN name n ON n.id = r.name WHERE n.folder = " \
    "?1"

GPtrArray *db_topic_list_read(struct db *db, gint64 folder, GError **error)
{
    return query_strings(query_start(db, READ_PATHS, "i", folder), error);
}

GPtrArray *db_topic_rank_reads(struct db *db, gint64 folder, GError **error)
{
    static const char list[] = SELECT_TOPIC BY_ENTRY "WHERE folder = ?1 AND path IN (" READ_PATHS
                                                     " AND ranked IS NOT time)";
    static const char rank[] = "UPDATE topic_read SET ranked = time WHERE ranked IS NOT time"
                               " AND (SELECT folder FROM name WHERE id = topic_read.name) = ?";
    g_autoptr(GPtrArray) topics = collect(query_start(db, list, "i", folder), error);

    return topics && query_run(db, error, rank, "i", folder) ? g_steal_pointer(&topics) : NULL;
}

gboolean db_topic_move_reads(struct db *db, gint64 folder, const char *from, const char *to,
                             GError **error)
{
    static const char sql[] =
        "UPDATE OR REPLACE topic_read SET name = new.id FROM name old, name new"
        " WHERE topic_read.name = old.id AND old.folder = ?1 AND new.folder = ?1"
        " AND old.path >= ?2 AND old.path < ?2 || '0' AND (old.path = ?2 OR old.path > ?2 || '/')"
        " AND new.path = ?3 || substr(old.path, length(?2) + 1)";

    return query_run(db, error, sql, "iss", folder, from, to);
}
