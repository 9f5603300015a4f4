/* The requests that look up, make, remove and move names. */
#pragma once

#include "fs/fuse/mount_state.h"

/*
 * What to tell the kernel of something that tree_create() has just made. The kernel insists on the
 * type that it asked for, though a generated name may have taken the request and stayed as it was.
 */
struct tree_stat names_stat_created(const struct tree_call *call, const char *path, guint32 mode);

void names_lookup(fuse_req_t req, fuse_ino_t parent, const char *name);
void names_forget(fuse_req_t req, fuse_ino_t id, uint64_t lookups);
void names_readlink(fuse_req_t req, fuse_ino_t id);
void names_mknod(fuse_req_t req, fuse_ino_t parent, const char *name, mode_t mode, dev_t device);
void names_mkdir(fuse_req_t req, fuse_ino_t parent, const char *name, mode_t mode);
void names_symlink(fuse_req_t req, const char *target, fuse_ino_t parent, const char *name);
void names_link(fuse_req_t req, fuse_ino_t id, fuse_ino_t parent, const char *name);

/* Both UNLINK and RMDIR: the kernel has checked the type. */
void names_remove(fuse_req_t req, fuse_ino_t parent, const char *name);
void names_rename(fuse_req_t req, fuse_ino_t parent, const char *name, fuse_ino_t new_parent,
                  const char *new_name, unsigned flags);
