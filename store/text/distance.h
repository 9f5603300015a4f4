/* How alike two texts are. Any bytes will do, and the time that it takes is bounded. */
#pragma once

#include <glib.h>

/* About how many bytes must be removed and added to turn one into the other, in whatever order. */
gsize text_distance(GBytes *one, GBytes *other);

/* How many lines they have in common, in whatever order; and how many only one of them has. */
gsize text_common_lines(GBytes *one, GBytes *other);
gsize text_line_distance(GBytes *one, GBytes *other);

/* Whether most of the shorter one is in the longer. */
gboolean text_resembles(GBytes *one, GBytes *other);
