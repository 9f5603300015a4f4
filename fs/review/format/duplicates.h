/*
 * Which notes say the same, in time that grows with their size and not with their pairs.
 *
 * Only a note's words count: not its frontmatter, case, punctuation, line ends or encoding. Two are
 * alike if they share three in four of all their pairs of words, or have one name and description.
 */
#pragma once

#include <glib.h>

struct duplicates {
    gboolean are_exact; /* else they are alike */
    GArray *notes;      /* guint: their places in `texts`, ascending */
};

/* An array that owns its struct duplicates, the exact ones first. `texts` are GBytes, of any bytes.
 */
GPtrArray *duplicates_find(const GPtrArray *texts);
