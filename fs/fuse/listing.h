/* An open folder: its names as they were when it was opened or last rewound. */
#pragma once

#include "fs/fuse/state.h"

void listings_init(struct mount *mount);
void listings_finish(struct mount *mount);

void listing_open(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info);
void listing_read(fuse_req_t req, fuse_ino_t id, size_t size, off_t offset,
                  struct fuse_file_info *info);
void listing_release(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info);
