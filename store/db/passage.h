/*
 * The search index. An entry's text is kept in parts, and a part in passages. Most files are one
 * part. FTS5 scores both, by their stems. "Words" here have spaces between them, and no other
 * character parts two words.
 */
#pragma once

#include "store/db/db.h"

/* A part's id is made of its entry's id and its number, and a passage's of its part's likewise. */
#define DB_NUMBER_BITS 16

/* Ids from this one on are of no entry. They are for guests, whose parts are never committed. */
#define DB_FIRST_GUEST 2000000000

static inline gint64 db_part_id(gint64 entry, guint number)
{
    return entry << DB_NUMBER_BITS | number;
}

/* The entry of a part, or the part of a passage. */
static inline gint64 db_whole_of(gint64 id)
{
    return id >> DB_NUMBER_BITS;
}

struct db_passage {
    guint line;
    char *text;
    char *words, *heading; /* what finds it; only the first counts for its part */
    char *topic;           /* the path of the topic that it sums up, "" for its own file, or NULL */
};

void db_passage_clear(gpointer data);

/* ---- Keeping it */

/* Notes that the entry has changed or gone. Indexing it is left for later. */
gboolean db_passage_invalidate(struct db *db, gint64 entry, GError **error);

/* The entry of that list to index next, or 0 if there is none; and the way to take it off. */
gboolean db_passage_next_invalid(struct db *db, gint64 *entry, GError **error);
gboolean db_passage_validate(struct db *db, gint64 entry, GError **error);

/* Whether the part was put with this digest, which is far cheaper to ask than to put it. */
gboolean db_part_has_digest(struct db *db, gint64 part, const char *digest, gboolean *has,
                            GError **error);

/* Replaces the part by these struct db_passage. */
gboolean db_part_put(struct db *db, gint64 part, const char *digest, GArray *passages,
                     GError **error);

/* The first part of the same entry from `part` on, or 0. */
gboolean db_part_next(struct db *db, gint64 part, gint64 *next, GError **error);
gboolean db_part_delete(struct db *db, gint64 part, GError **error);

/*
 * Merges the index's segments for so many pages, and is due after each change. FTS5 is told not to
 * merge by itself, since it saves the work up and then does hundreds of pages in one commit.
 */
gboolean db_passage_merge(struct db *db, int pages, gboolean *has_merged, GError **error);

/* ---- Asking it */

/* Adds to an expression, which starts empty: or these words in a row, the last perhaps longer. */
void db_expression_add(GString *expression, const char *words, gboolean is_prefix);

/* How many passages match, up to `limit`. */
gboolean db_passage_count(struct db *db, const char *expression, guint limit, gint64 *count,
                          GError **error);

struct db_match {
    gint64 id;
    double score; /* BM25, above 0 */
    char *topic;  /* a passage's */
};

/*
 * These return arrays that own their struct db_match, best first. `folders` and `parts` are arrays
 * of ids. Guests are in every folder. Only the newest `limit` parts that match are scored.
 */
GArray *db_part_match(struct db *db, const char *expression, GArray *folders, guint limit,
                      GError **error);
GArray *db_passage_match(struct db *db, const char *expression, GArray *parts, GError **error);

/* Fills in a passage that has just matched. */
gboolean db_passage_get(struct db *db, gint64 id, struct db_passage *passage, GError **error);
