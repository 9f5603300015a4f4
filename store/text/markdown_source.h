/*
 * The text that cmark is given in place of the original. It has the same lines and the same blocks,
 * without what would make cmark count lines differently, pass over lines, or take quadratic time.
 */
#pragma once

#include <glib.h>

/*
 * From an array of struct line, with the first `hidden` of them blank. It stops early in a huge
 * text, for which cmark would need gigabytes. `*count` is set to the number of lines in it.
 */
GString *markdown_source_new(GArray *lines, guint hidden, guint *count);
