/*
 * Syncing with a SHA-256 remote. For this folder only.
 *
 * The sync repository is libgit2's, and so has SHA-1 ids, and git exchanges nothing between the two
 * hashes. Once a remote has refused for that reason, a SHA-256 twin inside the sync repository does
 * the talking, and commits are copied between the two. A copy has the same id each time, so the
 * twin can be lost.
 */
#pragma once

#include "store/git/remote.h"

/* Runs git in `remote->sync_repo`. `words` start with its command. -1 stands for /dev/null. */
typedef gboolean (*sha256_remote_git_func)(const struct remote *remote, const char *const *words,
                                           int input, int output, GError **error);

/* `words` are a fetch into SYNC_REPO_OUR_BRANCHES. */
gboolean sha256_remote_fetch(const struct remote *remote, sha256_remote_git_func git,
                             const char *const *words, GError **error);

/* `target` is a whole name. */
gboolean sha256_remote_push(const struct remote *remote, sha256_remote_git_func git,
                            const char *commit, const char *target, GError **error);
