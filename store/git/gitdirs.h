/*
 * Where a worktree keeps its git files. For this folder only. It is found without libgit2, which
 * refuses repositories that use extensions it does not know.
 */
#pragma once

#include "store/git/file_stamps.h"

typedef struct gitdirs {
    char *root;
    char *own;    /* this worktree's git folder */
    char *common; /* the main worktree's */
} Gitdirs;

/* NULL unless `root` is the top of a worktree. */
struct gitdirs *gitdirs_at(const char *root, struct file_stamps *file_stamps);

/* Those of the nearest worktree at or above `folder`, and below both `ceiling` and "/"; or NULL. */
struct gitdirs *gitdirs_find(const char *folder, const char *ceiling,
                             struct file_stamps *file_stamps);

void gitdirs_free(struct gitdirs *dirs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gitdirs, gitdirs_free)

/* Without its ending. NULL if there is none. */
char *gitdirs_first_line(const char *folder, const char *name, struct file_stamps *file_stamps);

/* The real path of `path`, which is absolute or relative to `base`; NULL if there is none. */
char *gitdirs_follow(const char *base, const char *path);
