/*
 * Replies that acknowledge a change, and so wait until it is on the disk. Others are served
 * meanwhile, and see the change. If the sync fails, the reply is that failure.
 */
#pragma once

#include "fs/fuse/draft.h"

/* Each is as its namesake in reply.h. A failure is told at once. */
void held_reply_status(fuse_req_t req, const GError *error);
void held_reply_entry(fuse_req_t req, struct node *node, const struct tree_stat *stat);
void held_reply_attributes(fuse_req_t req, struct node *node, const struct tree_stat *stat);

/* A status that waits only if the draft, which may be NULL, has been committed since the last. */
void held_reply_for_draft(fuse_req_t req, struct draft *draft, const GError *error);

/* The mount is ending, so those that wait are failed. */
void held_replies_cancel(struct mount *mount);
