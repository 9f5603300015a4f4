/*
 * Paths, folders and globs from a checkout's root, judged without a look at the disk. '*', '?' and
 * "[a-z]" stay within a name, and "**" spans folders. A pattern also covers all that is below it.
 */
#pragma once

#include "store/base/error.h"

#define PATH_GLOB_MAX_BYTES 512

/* One spelling of what a person wrote, which may be absolute. EINVAL if it leaves `root`. */
char *path_glob_normalise(const char *written, const char *root, GError **error);

/* Adds each of the patterns that "{a,b}" stands for. FALSE, with some added, past `most` in all. */
gboolean path_glob_expand(const char *pattern, GPtrArray *patterns, guint most);

/* Whether some file could be covered by both. In doubt it could. */
gboolean path_glob_overlaps(const char *one, const char *other);

/* `path` is a file's, and no character in it is special. */
gboolean path_glob_covers(const char *pattern, const char *path);

/* Whether it ends as a path does, so that what follows after a space is no part of it. */
gboolean path_glob_looks_whole(const char *word);
