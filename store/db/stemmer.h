/* Words as the search index compares them, so that "Tokens" is seen to be what "token" found. */
#pragma once

#include "store/db/db.h"

/* Valid while the store is open. */
struct db_stemmer *db_stemmer_new(struct db *db, GError **error);
void db_stemmer_free(struct db_stemmer *stemmer);

/* The stems of words as in passage.h, with a space before and after each. */
char *db_stemmer_stem(struct db_stemmer *stemmer, const char *words);
