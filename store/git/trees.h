/* The files of commits. For this folder only. Each answer is NULL if it is unknown. */
#pragma once

#include "store/git/repository.h"

/* As the store keeps it, whatever the repository's hash. */
#define NO_BLOB "0000000000000000000000000000000000000000"

/*
 * A table from each of `paths` that is a file or a link in `commit` to its blob. A path may be any
 * text. With a NULL `commit` the table is empty.
 */
GHashTable *trees_blobs(struct repository *repository, const char *commit, const GPtrArray *paths);

/* The paths of the files that differ, as an array that owns them. */
GPtrArray *trees_differences(struct repository *repository, const char *one, const char *other);

static inline GHashTable *blobs_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static inline const char *blob_at(GHashTable *blobs, const char *path)
{
    const char *blob = g_hash_table_lookup(blobs, path);

    return blob ? blob : NO_BLOB;
}

/* NULL if libgit2 cannot give it. */
git_tree *trees_library_tree(const struct repository *repository, const char *commit);
