/* The YAML between two "---" lines at the top of a Markdown text, valid or not. */
#pragma once

#include <glib.h>

/* The lines [first, end), with both fences. Both are 0 in a text that has no frontmatter. */
struct frontmatter_span {
    guint first, end;
};

/* Looks among struct line of any bytes. A byte order mark and blank lines may come first. */
struct frontmatter_span frontmatter_find(GArray *lines);

/*
 * The fields in the lines of a decoded text, as a table from key to a value of one line. Keys are
 * in lower case; nested ones read "metadata.type", and deeper ones are left out. Agents write
 * "key: any prose", which a YAML parser would refuse or cut short, so a value that is not quoted is
 * taken as it stands. The table is empty without frontmatter.
 */
GHashTable *frontmatter_read(GArray *lines);
