/* Cutting a text into passages for searching, and matching words against them. */
#pragma once

#include <glib.h>

struct passage {
    guint line;         /* where it starts, from 1 */
    gsize offset, size; /* in the text */
    char *folded;       /* text_fold() of its heading and itself */
};

/*
 * Cuts decoded text into passages of about a paragraph or a few list items, under 1,000 bytes
 * where lines allow and 8,000 at most, that do not cross a heading. Returns an array that owns its
 * struct passage.
 */
GArray *passages_split(GBytes *text);

/* The distinct words of a query, folded. Only white space parts them; nothing is syntax. */
GStrv passages_parse_query(const char *query);

/*
 * How often a folded word occurs in folded text. A word of one or two ASCII letters or digits
 * counts only where no such character touches it, so "go" is not found in "algorithm".
 */
guint passages_count(const char *folded, const char *word);

/*
 * The few lines of a passage that best show the words, shortened, and safe for a terminal. They are
 * parted by '\n', with none at the end.
 */
char *passages_snippet(GBytes *passage, const char *const *words);
