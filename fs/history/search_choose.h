/* Which of a query's terms are scored. The time that FTS5 takes grows with how common they are. */
#pragma once

#include "fs/history/search_terms.h"

/*
 * Counts and sorts the terms, and returns the expression for the rarest, which are in no more than
 * `effort` passages together. It is empty if there are none. If `is_thorough`, a word that no
 * passage has is taken for the beginning of one, and common words do where there are no others.
 */
char *search_choose(struct db *db, struct search_terms *terms, guint effort, gboolean is_thorough,
                    GError **error);
