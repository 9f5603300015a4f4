/*
 * What the process behind a request could do by itself, which is all that is done for it. A sandbox
 * that makes files read-only or hides them leaves the control socket within reach.
 *
 * For the store, the process gives proof: see socket.h. For a folder its mounts are looked at.
 * That only has to stop a mistake, since whoever can write the store can change any folder through
 * it.
 */
#pragma once

#include <sys/types.h>

#include "fs/config/paths.h"

enum permission {
    PERMISSION_NONE,
    PERMISSION_READ,
    PERMISSION_WRITE,
};

struct peer {
    pid_t pid; /* 0 if it is outside this pid namespace */
    enum permission store;
};

/* The mounts of a process and of this one, at one time. */
struct peer_mounts;

/* NULL if the process's cannot be read. */
struct peer_mounts *peer_mounts_read(pid_t pid);

/* Takes both arrays of struct mountinfo. */
struct peer_mounts *peer_mounts_new(GPtrArray *theirs, GPtrArray *ours);
void peer_mounts_free(struct peer_mounts *mounts);

/* What they allow at a real path of ours. It is hidden if they have something else there. */
enum permission peer_mounts_allow(const struct peer_mounts *mounts, const char *path);

/* What our own mounts allow there. */
enum permission peer_mounts_allow_us(const struct peer_mounts *mounts, const char *path);

/* Fails, naming the path, if `has` is less than `needs`. */
gboolean permission_check(const struct paths *paths, const char *path, enum permission has,
                          enum permission needs, GError **error);
