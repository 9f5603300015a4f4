/* Paths as strings, with no look at the disk. Inside a folder, "" is its root: "", "a", "a/b". */
#pragma once

#include <glib.h>

/* The last component, pointing into `path`. */
const char *path_name(const char *path);

/* Whether it ends in ".md", in any case. */
gboolean path_is_markdown(const char *path);

/* How many components it has: 0 for the root. */
guint path_depth(const char *path);

char *path_parent(const char *path);
char *path_join(const char *parent, const char *name);

/* What follows `root` in `path`: "" if they are equal, NULL if `path` is not at or below it. */
const char *path_below(const char *path, const char *root);

/* Whether `path` is at or below one of `roots`. */
gboolean path_is_below_any(const char *path, const GPtrArray *roots);

/* For people: an absolute path with the home folder written as "~". */
char *path_abbreviate(const char *path, const char *home);

/*
 * "stem.md" for 1, then "stem-2.md". The stem is shortened, between characters, to a name's limit.
 */
char *path_numbered(const char *stem, guint number, const char *suffix);

/* By bytes, as a GCompareDataFunc. */
int path_compare(gconstpointer one, gconstpointer other, gpointer unused);

/* An array of strings, likewise. */
void path_sort(GPtrArray *paths);
