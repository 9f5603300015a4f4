/*
 * The requests that open, read, write and close files.
 *
 * A writer needs a private node, but the LOOKUP before an OPEN does not say what it is for. So
 * the first OPEN for writing is answered with ESTALE. The kernel then walks the path once more,
 * and that LOOKUP, known by its thread, is given the private node.
 */
#pragma once

#include "fs/fuse/mount_state.h"

void handles_init(struct mount *mount);

/* Closes the files that are still open. */
void handles_finish(struct mount *mount);

/* Whether the thread has just been told to open again. */
gboolean file_is_retrying(struct mount *mount, pid_t thread);

/* Whether a READ of the open file with this number needs to know who is reading. */
gboolean file_wants_reader(guint64 number);

void file_open(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info);
void file_create(fuse_req_t req, fuse_ino_t parent, const char *name, mode_t mode,
                 struct fuse_file_info *info);
void file_read(fuse_req_t req, fuse_ino_t id, size_t size, off_t offset,
               struct fuse_file_info *info);
void file_write(fuse_req_t req, fuse_ino_t id, const char *data, size_t size, off_t offset,
                struct fuse_file_info *info);
void file_flush(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info);
void file_fsync(fuse_req_t req, fuse_ino_t id, int data_only, struct fuse_file_info *info);
void file_release(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info);
