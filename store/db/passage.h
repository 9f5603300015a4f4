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

/* Takes an entry off that list and deletes its passages. Sets `*entry` to 0 if there is none. */
gboolean db_passage_take_invalid(struct db *db, gint64 *entry, GError **error);

/* `number` counts an entry's passages, and is below 2^20. */
gboolean db_passage_add(struct db *db, const struct db_passage *passage, guint number,
                        GError **error);

/* The index keeps the trigrams of deleted passages until this. */
gboolean db_passage_compact(struct db *db, GError **error);

/* Returns FALSE, with the error set, to stop. The passage is borrowed. */
typedef gboolean (*db_passage_func)(const struct db_passage *passage, gpointer data,
                                    GError **error);

/* Visits every passage that holds all the folded words, and perhaps some that do not. */
gboolean db_passage_visit(struct db *db, const char *const *words, db_passage_func visit,
                          gpointer data, GError **error);
