/* The search index: folded passages of entries, found by their trigrams. */
#pragma once

#include "store/db/db.h"

struct db_passage {
    gint64 entry;
    gint64 line, start, size;
    const char *folded;
};

/* Notes that the entry has changed or gone. Indexing it is left for later. */
gboolean db_passage_invalidate(struct db *db, gint64 entry, GError **error);

/* The entry of that list to index next, or 0 if there is none; and the way to take it off. */
gboolean db_passage_next_invalid(struct db *db, gint64 *entry, GError **error);
gboolean db_passage_validate(struct db *db, gint64 entry, GError **error);

/* An entry's passages have numbers below 2^20. */
/* Whether that number has exactly this passage, which is far cheaper to ask than to put it. */
gboolean db_passage_is_at(struct db *db, const struct db_passage *passage, guint number,
                          gboolean *is_at, GError **error);
gboolean db_passage_put(struct db *db, const struct db_passage *passage, guint number,
                        GError **error);

/* Deletes the entry's first passage from `number` on. Sets its size, or 0 if there is none. */
gboolean db_passage_delete_from(struct db *db, gint64 entry, guint number, gsize *size,
                                GError **error);

/* The index keeps the trigrams of deleted passages until this. */
gboolean db_passage_compact(struct db *db, GError **error);

/* Returns FALSE, with the error set, to stop. The passage is borrowed. */
typedef gboolean (*db_passage_func)(const struct db_passage *passage, gpointer data,
                                    GError **error);

/* Visits every passage that holds all the folded words, and perhaps some that do not. */
gboolean db_passage_visit(struct db *db, const char *const *words, db_passage_func visit,
                          gpointer data, GError **error);

/* The ids, as gint64, of the handoffs and topics that are larger than `size`, smallest first. */
GArray *db_passage_large_entries(struct db *db, gint64 size, GError **error);
