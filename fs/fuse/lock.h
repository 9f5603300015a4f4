/*
 * flock(2) and fcntl(2) locks.
 *
 * The kernel would keep them by node, and a file has many nodes, so they are kept here by inode
 * number. A lock also orders drafts: giving one up commits what was written under it, and taking
 * one shows what the last holder wrote.
 */
#pragma once

#include "fs/fuse/handle.h"

void lock_test(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info, struct flock *range);
void lock_range(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info, struct flock *range,
                int wait);
void lock_file(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info, int operation);

/* A process has closed a descriptor, which ends all its fcntl(2) locks on that file. */
void locks_drop_owner(struct handle *handle, guint64 owner);

/* Ends the locks that were taken through an open file. */
void locks_drop_handle(struct handle *handle);

/* Answers EINTR to the request with this number, if it is waiting for a lock. */
void locks_interrupt(struct mount *mount, guint64 unique);

/* Fails every request that is waiting. */
void locks_cancel_waits(struct mount *mount);
