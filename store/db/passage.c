#include "store/db/passage.h"

#include "store/db/query.h"

#define SELECT "SELECT rowid >> 20, line, start, size, folded FROM passage WHERE "
#define MAX_TRIGRAMS 48

gboolean db_passage_invalidate(struct db *db, gint64 entry, GError **error)
{
    return query_run(db, error, "INSERT OR IGNORE INTO unindexed VALUES (?)", "i", entry);
}

gboolean db_passage_take_invalid(struct db *db, gint64 *entry, GError **error)
{
    if (!query_value(db, entry, error, "SELECT max(entry) FROM unindexed", ""))
        return FALSE;
    return !*entry ||
           (query_run(db, error, "DELETE FROM unindexed WHERE entry = ?", "i", *entry) &&
            query_run(db, error,
                      "DELETE FROM passage WHERE rowid >= ?1 << 20 AND rowid < (?1 + 1) << 20", "i",
                      *entry));
}

gboolean db_passage_add(struct db *db, const struct db_passage *passage, guint number,
                        GError **error)
{
    return query_run(db, error,
                     "INSERT INTO passage (rowid, line, start, size, folded)"
                     " VALUES (? << 20 | ?, ?, ?, ?, ?)",
                     "iniiis", passage->entry, (int)number, passage->line, passage->start,
                     passage->size, passage->folded);
}

/*
 * The index keeps no positions, which makes it several times smaller but rules out phrases. So the
 * query asks for trigrams one by one, each quoted so that it is text whatever it holds.
 */
static char *match_expression(const char *const *words)
{
    GString *match = g_string_new(NULL);
    guint count = 0;

    for (; *words; words++) {
        const char *at = *words;

        for (glong left = g_utf8_strlen(at, -1); left >= 3 && count < MAX_TRIGRAMS; left--) {
            g_autoptr(GString) trigram = g_string_new_len(at, g_utf8_offset_to_pointer(at, 3) - at);

            g_string_replace(trigram, "\"", "\"\"", 0);
            g_string_append_printf(match, "\"%s\" ", trigram->str);
            at = g_utf8_next_char(at);
            count++;
        }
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
