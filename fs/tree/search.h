/* The search index. It follows the entries at a distance, so that no write waits for it. */
#pragma once

#include "fs/tree/state.h"

/* So much of a file is indexed. Cutting more into passages would hold up the callers. */
#define SEARCH_INDEXED_BYTES ((gsize)512 << 10)

/* Indexes changed entries for about so many microseconds. Says whether none is left. */
gboolean search_catch_up(struct tree *tree, gint64 duration, gboolean *complete, GError **error);

/* The text that a file's passages are cut from. */
GBytes *search_text(struct db *db, const struct db_entry *entry, GError **error);
