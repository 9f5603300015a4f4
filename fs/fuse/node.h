/*
 * What the kernel takes for inodes.
 *
 * The kernel keeps one size and one page cache for each node, so a file has a node for each of its
 * versions and one for each of its writers. They all report the same inode number.
 */
#pragma once

#include "fs/fuse/mount_state.h"

enum node_kind {
    NODE_FOLDER,
    NODE_VERSION,  /* one generation of a stored file or link, which outlives its replacement */
    NODE_PERSONAL, /* whatever its path shows to each caller */
    NODE_PRIVATE,  /* handed to one process only, to write through */
};

struct node {
    struct mount *mount;
    guint64 references; /* the kernel's lookups, and ours */
    enum node_kind kind;
    guint64 inode;
    char *path;
    gboolean gone;         /* unlinked or renamed over, so `path` is only where it was */
    struct tree_stat stat; /* as last seen */
    gboolean cached;       /* the kernel has dropped any pages from when it was a draft */
    struct caller *owner;  /* whom it was made private for, or NULL */
    struct draft *draft;   /* NODE_PRIVATE only; may be NULL */
    GSList *handles;       /* newest first */
};

void nodes_init(struct mount *mount);
void nodes_finish(struct mount *mount);

/* Each returns a new reference. A shared node is made only if there is none for `stat` yet. */
struct node *node_get_shared(struct mount *mount, const char *path, const struct tree_stat *stat);
struct node *node_new_private(struct mount *mount, struct caller *owner, const char *path,
                              const struct tree_stat *stat);
struct node *node_copy_private(const struct node *node, struct caller *owner);
struct node *node_ref(struct node *node);

void node_unref(struct node *node);
void node_forget(struct node *node, guint64 references);

typedef struct node Node;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_unref)

fuse_ino_t node_id(const struct node *node);
struct node *node_in(const struct mount *mount, fuse_ino_t id);
struct node *node_of(fuse_req_t req, fuse_ino_t id);

/* The path of a name in a folder. */
char *node_child_path(const struct node *folder, const char *name, GError **error);

/* Updates `stat`. FALSE if the path now shows something else, which leaves it as last seen. */
gboolean node_refresh(struct node *node, const struct tree_call *call);

/* The same where a personal file's size and times are not needed. They stay as last seen. */
gboolean node_follow(struct node *node, const struct tree_call *call);

/* Opens the version that the node stands for, even if that is no longer at its path. */
struct tree_reading *node_open(const struct node *node, const struct tree_call *call, int flags,
                               GError **error);

/* Its bytes or its target, with no effect. Empty if it was never stored and has gone. */
GBytes *node_peek(struct node *node, const struct tree_call *call, GError **error);

/* Makes a private node the shared one for its `stat`, which spares the kernel a new inode. */
void node_share(struct node *node);

/* These follow what the tree has just done. */
void nodes_remove(struct mount *mount, const char *path);
void nodes_rename(struct mount *mount, const char *from, const char *to, gboolean exchange);

/* Has the kernel drop the attributes that it caches for the versions at a path. */
void nodes_expire(struct mount *mount, const char *path);
