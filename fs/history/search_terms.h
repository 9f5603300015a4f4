/* What a query is looked up by: its words, and the phrases among them. Nothing in it is syntax. */
#pragma once

#include "store/db/db.h"

struct search_term {
    char *words;        /* as from search_words() */
    char *stems;        /* as from db_stemmer_stem() */
    gboolean is_word;   /* not a phrase of other terms, a piece of one, or a second form of one */
    gboolean is_prefix; /* its last word may go on */
    guint count;        /* the passages that have it, as far as search_rank() has counted */
};

struct search_terms {
    GPtrArray *all; /* struct search_term, no two with the same stems */
    struct db_stemmer *stemmer;
};

/* With no terms yet. Valid while the store is open. */
struct search_terms *search_terms_new(struct db *db, GError **error);
void search_terms_free(struct search_terms *terms);

/* Adds all of a text as one term; with `or_longer`, also as the beginning of longer words. */
void search_terms_add_phrase(struct search_terms *terms, const char *text, gboolean or_longer);

/*
 * Adds each word of a text, and the pieces of its identifiers. Words that no space parts are also a
 * phrase, and so is all of a short text. Past several hundred terms, the rest is left out.
 */
void search_terms_add_words(struct search_terms *terms, const char *text, gboolean with_stop_words);

/* Makes the term match longer words too, unless it is so short that they would be any. */
gboolean search_term_lengthen(struct search_term *term);

gboolean search_term_is_in(const struct search_term *term, const char *stems);

/* How many of the terms a text has. */
guint search_terms_count(const struct search_terms *terms, const char *text, gsize size);
