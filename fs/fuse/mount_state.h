/*
 * What the files of this folder share: the state of a mount, and the request being served.
 *
 * dispatch.c reads a request and finds its caller. A handler in names.c, attributes.c, listing.c,
 * file.c or lock.c then answers it without waiting, from the nodes, the drafts and the tree.
 */
#pragma once

#define FUSE_USE_VERSION 35
#include <fuse_lowlevel.h>

#include "fs/fuse/removal.h"
#include "store/base/error.h"
#include "store/base/limits.h"

/* The kernel splits a longer write(2) into several requests. */
#define MOUNT_MAX_WRITE ((gsize)128 << 10)

struct mount {
    struct mount_setup setup; /* without its strings */
    struct fuse_session *session;
    struct dispatch *dispatch;
    uid_t uid;
    gid_t gid;

    /* The request being served. Only those that dispatch.c lists have a caller. */
    guint64 unique;
    struct caller *caller;

    struct node *root;
    GHashTable *nodes;    /* a set that owns them */
    GHashTable *named;    /* from a path to a GPtrArray of the nodes that have it */
    GHashTable *handles;  /* a set of the open files */
    GHashTable *listings; /* a set that owns the open folders */
    GHashTable *retries;  /* from a thread to when it was told to open again; see file.h */
    GQueue drafts;
    GQueue locks, lock_waiters;
    GQueue held; /* replies that wait for the disk; see held_reply.h */

    guint names_in_root; /* about so many; see removal.c */
    pid_t deleter;       /* the last to delete more than the index from the root */
    GQueue removers;     /* the requests that wait for removal_go_on() */
};

static inline struct mount *mount_of(fuse_req_t req)
{
    return fuse_req_userdata(req);
}

static inline struct tree_call mount_call(const struct mount *mount, struct caller *caller)
{
    return (struct tree_call){.folder = mount->setup.folder, .caller = caller, .now = time_now()};
}

/* A call to the tree on behalf of whoever made the request. */
static inline struct tree_call request_call(fuse_req_t req)
{
    return mount_call(mount_of(req), mount_of(req)->caller);
}
