#include "store/db/passage.h"

#include "store/db/entry.h"
#include "store/db/query.h"

#define SELECT "SELECT rowid >> 20, line, start, size, folded FROM passage WHERE "
#define ROWID "(? << 20 | ?)"
#define MAX_TRIGRAMS 48

gboolean db_passage_invalidate(struct db *db, gint64 entry, GError **error)
{
    return query_run(db, error, "INSERT OR IGNORE INTO unindexed VALUES (?)", "i", entry);
}

/*
 * The newest come first, but by blocks, and in ascending order within one: FTS5 writes a segment
 * whenever a rowid is below the one before.
 */
gboolean db_passage_next_invalid(struct db *db, gint64 *entry, GError **error)
{
    return query_value(db, entry, error,
                       "SELECT min(entry) FROM unindexed"
                       " WHERE entry >= (SELECT max(entry) FROM unindexed) / 256 * 256",
                       "");
}

gboolean db_passage_validate(struct db *db, gint64 entry, GError **error)
{
    return query_run(db, error, "DELETE FROM unindexed WHERE entry = ?", "i", entry);
}

gboolean db_passage_delete_from(struct db *db, gint64 entry, guint number, gsize *size,
                                GError **error)
{
    static const char sql[] =
        "SELECT rowid, size FROM passage WHERE rowid >= " ROWID " AND rowid < (?1 + 1) << 20";
    g_auto(Query) query = query_start(db, sql, "in", entry, (int)number);
    gint64 row = query_step(&query) ? query_int(&query) : 0;

    *size = row ? (gsize)query_int(&query) : 0;
    return query_finish(&query, error) &&
           (!row || query_run(db, error, "DELETE FROM passage WHERE rowid = ?", "i", row));
}

gboolean db_passage_is_at(struct db *db, const struct db_passage *passage, guint number,
                          gboolean *is_at, GError **error)
{
    static const char sql[] = "SELECT 1 FROM passage WHERE rowid = " ROWID
                              " AND (line, start, size, folded) = (?, ?, ?, ?)";

    return query_exists(query_start(db, sql, "iniiis", passage->entry, (int)number, passage->line,
                                    passage->start, passage->size, passage->folded),
                        is_at, error);
}

gboolean db_passage_put(struct db *db, const struct db_passage *passage, guint number,
                        GError **error)
{
    return query_run(db, error,
                     "REPLACE INTO passage (rowid, line, start, size, folded)"
                     " VALUES (" ROWID ", ?, ?, ?, ?)",
                     "iniiis", passage->entry, (int)number, passage->line, passage->start,
                     passage->size, passage->folded);
}

/* Quoted, so that it is text whatever it holds. */
static void append_trigram(GString *match, const char *at)
{
    g_autoptr(GString) trigram = g_string_new_len(at, g_utf8_offset_to_pointer(at, 3) - at);

    g_string_replace(trigram, "\"", "\"\"", 0);
    g_string_append_printf(match, "\"%s\" ", trigram->str);
}

/*
 * The index keeps no positions, which makes it several times smaller but rules out phrases. So the
 * query asks for trigrams one by one. Each costs a seek in every segment, and those that cover a
 * word end to end narrow it down nearly as well as all would.
 */
static char *match_expression(const char *const *words)
{
    GString *match = g_string_new(NULL);
    guint count = 0;

    for (; *words; words++) {
        glong length = g_utf8_strlen(*words, -1);

        for (glong at = 0; length >= 3 && at < length && count < MAX_TRIGRAMS; at += 3, count++)
            append_trigram(match, g_utf8_offset_to_pointer(*words, MIN(at, length - 3)));
    }
    return g_string_free(match, FALSE);
}

gboolean db_passage_visit(struct db *db, const char *const *words, db_passage_func visit,
                          gpointer data, GError **error)
{
    g_autofree char *match = match_expression(words);
    g_auto(Query) query = *match ? query_start(db, SELECT "passage MATCH ?", "s", match)
                                 : query_start(db, SELECT "instr(folded, ?)", "s", words[0]);

    while (query_step(&query)) {
        struct db_passage passage;

        passage.entry = query_int(&query);
        passage.line = query_int(&query);
        passage.start = query_int(&query);
        passage.size = query_int(&query);

        g_autofree char *folded = query_text(&query);
        passage.folded = folded;
        if (!visit(&passage, data, error))
            return FALSE;
    }
    return query_finish(&query, error);
}

gboolean db_passage_compact(struct db *db, GError **error)
{
    return query_run(db, error, "INSERT INTO passage (passage) VALUES ('optimize')", "");
}

GArray *db_passage_large_entries(struct db *db, gint64 size, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_auto(Query) query =
        query_start(db, "SELECT id FROM entry WHERE size > ? AND role NOT IN (?, ?) ORDER BY size",
                    "inn", size, ROLE_OTHER, ROLE_PAGE);

    while (query_step(&query))
        g_array_append_vals(ids, &(gint64){query_int(&query)}, 1);
    return query_finish(&query, error) ? g_steal_pointer(&ids) : NULL;
}
