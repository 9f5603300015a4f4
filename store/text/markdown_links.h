/* Finds the references to other files in a parsed text, for markdown_parse(). */
#pragma once

#include <cmark.h>
#include <glib.h>

/* An array that owns its struct markdown_link. `document` was parsed from `line_count` lines. */
GArray *markdown_links_find(cmark_node *document, guint line_count);
