/* The patch of a worktree's changes, which the git program writes. For this folder only. */
#pragma once

#include "store/git/uncommitted.h"
#include "store/git/worktree.h"

/*
 * `changes` are from worktree_changes(). The patch opens with the names of the files that it leaves
 * out. NULL if git cannot be asked at all.
 */
GBytes *patch_make(struct repository *repository, const char *head, const GPtrArray *changes,
                   const struct uncommitted_secrets *secrets);
