/* An open folder: its names as they were when it was opened or last rewound. */
#pragma once

#include "fs/fuse/mount_state.h"

void listings_init(struct mount *mount);
void listings_finish(struct mount *mount);

/*
 * The caller has removed a name from the root. Returns whether its process has the root open, and
 * may now have removed all that it was shown.
 */
gboolean listing_note_removal(struct mount *mount, const struct caller *caller);

void listing_open(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info);
void listing_read(fuse_req_t req, fuse_ino_t id, size_t size, off_t offset,
                  struct fuse_file_info *info);
void listing_release(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info);
