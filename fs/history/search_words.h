/*
 * What a word is, in a note and in a query alike: a run of letters and digits, with any underscores
 * inside it, or a name such as C++ or C#. In scripts that do not space their words, and among
 * emoji, each character is one, and a longer word is found as a phrase.
 *
 * These take any bytes, and give folded words with a space between each two.
 */
#pragma once

#include <glib.h>

char *search_words(const char *text, gsize size);

/* Only the pieces of its identifiers: "max http retries" for maxHTTP_retries, "5 ms" for 5ms. */
char *search_pieces(const char *text, gsize size);

/* Both, the pieces last, so that they interrupt no phrase. */
char *search_words_with_pieces(const char *text, gsize size);

/* Whether such a word is one character of a script that does not space its words. */
gboolean search_word_is_unspaced(const char *word);

/* Whether it is one of the English words that say nothing of a text's subject. */
gboolean search_word_is_stop(const char *word);

/* Whether a text has no white space but at its ends. */
gboolean search_is_one_run(const char *text);
