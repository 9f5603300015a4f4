/*
 * Noticing that a mounted folder is about to be removed.
 *
 * The kernel refuses the rmdir of a mount point without telling us. So the reply just before it
 * waits, while the mount's owner gets out of the way.
 */
#pragma once

#include "fs/fuse/mount.h"

struct fuse_req;

/* Gets the `data` of the mount's setup. Returns whether it will call removal_go_on(), later. */
typedef gboolean (*removal_func)(const struct caller *remover, gpointer data);

/* Has `expected` called when the folder is empty, and its own removal is likely to follow. */
void removal_watch(struct mount *mount, removal_func expected);

/* Sends the replies that wait. */
void removal_go_on(struct mount *mount);

/* For this folder. Each tells the request that it has succeeded, now or at removal_go_on(). */
void removal_reply_to_root_remove(struct fuse_req *req);
void removal_reply_to_empty_listing(struct fuse_req *req, struct caller *lister);
