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
 * The scalar fields in the lines of a decoded text, as a table from key to value. Keys are in
 * lower case; those of a nested mapping read "metadata.type", and deeper ones are left out.
 * What is not valid YAML is read as lines of "key: value". The table is empty without frontmatter.
 */
GHashTable *frontmatter_read(GArray *lines);
