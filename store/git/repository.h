/* Opening a worktree, and the scopes of libgit2's objects. For this folder only. */
#pragma once

#include <git2.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_repository_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_revwalk, git_revwalk_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)

/* NULL if libgit2 refuses it. */
git_repository *repository_open(const char *root);

/* The repository's own settings, without the user's. NULL if they cannot be read. */
git_config *repository_config_in(const char *git_dir);

/* Each is NULL if there is no such commit. `id` is in full, and `reference` a whole name. */
git_commit *repository_commit(git_repository *repository, const char *id);
git_commit *repository_tip(git_repository *repository, const char *reference);

/* What follows `prefix` in the target of a symbolic reference, or NULL. */
char *repository_symbolic_target(git_repository *repository, const char *name, const char *prefix);

/* The id that git would give what is at `path` in the worktree; zero if that is no file or link. */
git_oid repository_hash_file(git_repository *repository, const char *path);

/* Zero unless it is a file or a link there. `tree` may be NULL. */
git_oid repository_blob_in(const git_tree *tree, const char *path);
