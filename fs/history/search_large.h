/* Searching a file that is too large for the index, by reading it. */
#pragma once

#include "fs/core/rules.h"

/* All its text, decoded. Empty if it is binary. */
GBytes *search_large_text(struct db *db, const struct db_entry *entry, GError **error);

/*
 * Adds to `passages`, an array of struct passage as from passages_split(), those that may have one
 * of the folded words. FALSE if `deadline`, a time of g_get_monotonic_time(), came first.
 */
gboolean search_large_cut(GBytes *text, const char *const *words, gint64 deadline,
                          GArray *passages);
