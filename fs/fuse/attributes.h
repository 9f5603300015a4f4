/* The requests that read and set sizes, modes, owners and times. */
#pragma once

#include "fs/fuse/mount_state.h"

void attributes_get(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info);
void attributes_set(fuse_req_t req, fuse_ino_t id, struct stat *wanted, int which,
                    struct fuse_file_info *info);
void attributes_statfs(fuse_req_t req, fuse_ino_t id);
