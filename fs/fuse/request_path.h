/* Which path a raw request is about, so that the tree can prepare for it. */
#pragma once

#include <linux/fuse.h>

#include "fs/fuse/mount_state.h"

/* NULL for a request that needs no preparation, whatever its path. */
char *request_path_of(struct mount *mount, const struct fuse_in_header *request,
                      const struct caller *caller, enum tree_intent *intent);

/* Whether the request only looks at a path that shows the same to everyone. */
gboolean request_path_is_common(struct mount *mount, const struct fuse_in_header *request);

/* As tree_is_moving(), for a request that names a node. */
gboolean request_path_is_moving(struct mount *mount, const struct fuse_in_header *request);
