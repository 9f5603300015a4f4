/* Differences between two texts, by line. A line ends after '\n'. Any bytes are allowed. */
#pragma once

#include <glib.h>

/* Lines [old_start, old_start + old_count) give way to the new ones. Lines count from 0. */
struct diff_hunk {
    guint old_start, old_count;
    guint new_start, new_count;
};

/*
 * The hunks that turn `old` into `new`, in order, anchored on lines that occur once (patience).
 * It cannot fail: texts that libgit2 does not take are one hunk of all their lines.
 */
GArray *diff_hunks(GBytes *old, GBytes *new);

/* The difference as git prints it, without file headers. Empty if the texts are equal. */
GBytes *diff_unified(GBytes *old, GBytes *new);
