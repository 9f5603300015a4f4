/* The index and the files on the disk. For this folder only. An answer is NULL if it is unknown. */
#pragma once

#include "store/git/repository.h"

struct change {
    char *path;
    guint32 mode; /* as git takes it to be on the disk; 0 if it has not looked */
    gboolean has_new_mode;
};

/*
 * An array that owns a struct change for each file that may differ from `head`, which is NULL
 * before the first commit. Tracked files come first, so that a heap of new ones, such as a build's,
 * does not crowd out the edits. Ignored files, submodules and all below `mounts` are left out.
 */
GPtrArray *worktree_changes(struct repository *repository, const char *head,
                            const GPtrArray *mounts);

/* Like trees_blobs(), with the ids that git would give what is on the disk. */
GHashTable *worktree_blobs(struct repository *repository, const GPtrArray *paths);

/* The paths in the index that a sparse checkout does not leave out, as an array that owns them. */
GPtrArray *worktree_tracked(struct repository *repository);
