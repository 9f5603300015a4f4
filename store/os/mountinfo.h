/* The kernel's list of mounts. Reading it touches none of them. */
#pragma once

#include <glib.h>
#include <sys/types.h>

#define MOUNT_TYPE "fuse.batonfs"

struct mountinfo {
    char *path, *type, *source;
    gint64 id, parent;
    char *device, *root; /* the filesystem, and its folder that shows at `path` */
    gboolean read_only;
};

/* Arrays that own their struct mountinfo, in the kernel's order. */
GPtrArray *mountinfo_read(void);
GPtrArray *mountinfo_parse(const char *text);

/* Another process's. NULL if it is gone or hidden. */
GPtrArray *mountinfo_read_of(pid_t pid);

/* The mount that serves a real path, or NULL. */
const struct mountinfo *mountinfo_covering(GPtrArray *mounts, const char *path);

/* A name for what the mount has at a real path, the same in every namespace. NULL if outside it. */
char *mountinfo_locate(const struct mountinfo *mount, const char *path);

/* The path by which `ours` show what `theirs` have at a real path, or NULL if there is none. */
char *mountinfo_translate(GPtrArray *theirs, GPtrArray *ours, const char *path);

/* The paths of the batonfs mounts with this source, or with any if it is NULL. */
char **mountinfo_paths(GPtrArray *mounts, const char *source);

/* Whether a batonfs mount with this source, or with any if it is NULL, is at `path` now. */
gboolean mountinfo_has(const char *path, const char *source);

/* Whether a real path is at or below any batonfs mount now. */
gboolean mountinfo_is_inside(const char *path);
