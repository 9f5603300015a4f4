/*
 * Writes the store anew while it stays in use, so that no byte of it or of its log holds what has
 * been deleted.
 *
 * A worker copies the records into a new file. What is committed meanwhile is recorded, and follows
 * in ever smaller rounds. The event loop applies the last, and renames the file into place. Until
 * then the old one has everything, so a failure or a crash costs only the work.
 *
 * The search index keeps the words of deleted passages, so it is not copied. Every entry is left to
 * be indexed again.
 */
#pragma once

#include "store/db/db.h"

/*
 * For the writer, outside a transaction, and one at a time. Calls `done` once, later; keep the
 * store open until then. EBUSY if another program has the store open at the end.
 */
void db_rewrite(struct db *db, db_synced_func done, gpointer data);

gboolean db_is_rewriting(const struct db *db);
