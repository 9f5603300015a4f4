/* The tree's answers in the kernel's terms. */
#pragma once

#include "fs/fuse/node.h"

/*
 * The errno to tell a caller, or 0 for NULL. Logs what is the store's fault and not the caller's.
 */
int reply_code(const GError *error);

/* Success if `error` is NULL. */
void reply_status(fuse_req_t req, const GError *error);

void reply_attributes(fuse_req_t req, const struct node *node, const struct tree_stat *stat);

/*
 * Hands the kernel a reference to the node, as the answer to a CREATE if `created` is given.
 * FALSE if the kernel no longer wanted it.
 */
gboolean reply_entry(fuse_req_t req, struct node *node, const struct tree_stat *stat,
                     const struct fuse_file_info *created);
