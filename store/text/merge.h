/* Three-way merging of texts, by line. */
#pragma once

#include <glib.h>

/*
 * Applies to `base` what `earlier` and `later` each changed in it. Changes to adjacent lines both
 * apply. Additions at the same place are both kept, the earlier first, and once if they are equal.
 * Where both changed the same lines differently, `later` stands and `*conflict` is set.
 * Line ends and a byte order mark are no part of a line: a text that changes them changes them for
 * the result. Where there is something to merge, UTF-16 comes out as UTF-8.
 */
GBytes *merge_three_way(GBytes *base, GBytes *earlier, GBytes *later, gboolean *conflict);

/* Whether it is text, and not too large. It may be NULL. */
gboolean merge_is_possible(GBytes *text);
