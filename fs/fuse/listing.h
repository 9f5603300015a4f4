/* An open folder: its names as they were when it was opened or last rewound. */
#pragma once

#include "fs/fuse/mount_state.h"

void listings_init(struct mount *mount);
void listings_finish(struct mount *mount);

/* Whether the caller's process has the root open. */
gboolean listing_has_root_open(struct mount *mount, const struct caller *caller);

void listing_open(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info);
void listing_read(fuse_req_t req, fuse_ino_t id, size_t size, off_t offset,
                  struct fuse_file_info *info);
void listing_release(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info);
