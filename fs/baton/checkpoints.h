/*
 * The life of a checkpoint: a session's state and its checkout's uncommitted work at one time.
 *
 * Nothing watches the worktrees. A checkpoint is reviewed when someone has had its checkout looked
 * at, which is always before it is shown: then it is completed if its session has ended, and
 * retired if its work has been committed. All that changes anything runs in the caller's
 * transaction.
 */
#pragma once

#include "fs/core/rules.h"
#include "store/db/checkpoint.h"

/* The caller's, which may be empty and not stored. */
struct db_checkpoint *checkpoints_own(const struct tree_call *call, GError **error);

/* Saves the caller's after a change to it, with the worktree as it is if `work` has a patch. */
gboolean checkpoints_save(const struct tree_call *call, struct db_checkpoint *checkpoint,
                          const struct uncommitted *work, GError **error);

/* Those that ended sessions left in the caller's checkout with uncommitted work, newest first. */
GPtrArray *checkpoints_left(const struct tree_call *call, GError **error);

/* Those of the sessions that are still at work there, newest first. */
GPtrArray *checkpoints_running(const struct tree_call *call, GError **error);

/* Has the query ask what a review of those needs, if anything. */
gboolean checkpoints_ask(const struct tree_call *call, struct repo_query *query, GError **error);

/* If it asks for the uncommitted work, has it also ask which checkpoints have been committed. */
gboolean checkpoints_ask_fates(const struct tree_call *call, struct repo_query *query,
                               GError **error);

/* Both go by the answers to that, and do nothing without them. `query` may be NULL. */
gboolean checkpoints_review(const struct tree_call *call, const struct repo_query *query,
                            GError **error);
gboolean checkpoints_is_discarded(const struct db_checkpoint *checkpoint,
                                  const struct repo_query *query);

/* The caller has written a handoff, which retires its own and those that were left to it. */
gboolean checkpoints_follow_handoff(const struct tree_call *call, GError **error);

/* Deletes those that are stale. */
gboolean checkpoints_prune(struct tree *tree, gint64 now, GError **error);
