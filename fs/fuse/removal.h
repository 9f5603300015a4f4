/*
 * Noticing that a mounted folder was emptied, and may be removed next.
 *
 * The kernel refuses the rmdir of a mount point without telling us. So the reply just before it
 * waits, while the mount's owner gets out of the way.
 */
#pragma once

#include "fs/fuse/mount.h"

struct fuse_req;

/* Sends the replies that wait. */
void removal_go_on(struct mount *mount);

/* For this folder. Each tells the request that it has succeeded, now or at removal_go_on(). */
void removal_reply_to_root_remove(struct fuse_req *req, const char *name);
void removal_reply_to_empty_listing(struct fuse_req *req, struct caller *lister);
