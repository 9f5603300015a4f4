/* One folder of the tree, served to the kernel from the event loop. */
#pragma once

#include "fs/caller/resolver.h"
#include "fs/core/tree.h"

struct mount;

enum emptying {
    EMPTIED_OF_INDEX, /* and of nothing else, which is also how some programs begin to rewrite it */
    EMPTIED_OF_FILES,
    EMPTIED_TO_REMOVE, /* by a program that removes a whole tree */
};

struct mount_setup {
    const char *path;
    const char *source; /* mountinfo's source, which tells one store's mounts from another's */
    struct tree_folder *folder;
    struct resolver *resolver;

    /* Optional. Asked before each request; on TRUE, requests wait until mount_resume(). */
    gboolean (*must_wait)(gpointer data);
    /* Whether the store's disk can take a commit of so many bytes. */
    gboolean (*has_room)(guint64 bytes, gpointer data);
    /* Optional. The caller sees nothing left. On TRUE, its reply waits until removal_go_on(). */
    gboolean (*emptied)(enum emptying how, const struct caller *caller, gpointer data);
    /* Called on the event loop when the kernel has let go. It may call mount_free(). */
    void (*ended)(gpointer data);
    gpointer data;
};

struct mount *mount_new(const struct mount_setup *setup, GError **error);
void mount_resume(struct mount *mount);

/* Whether a process has any file open. */
gboolean mount_has_open_files(const struct mount *mount);

/* Whether a process has the file open for writing. Any page counts for the index. */
gboolean mount_is_writing(const struct mount *mount, const char *path);

/*
 * Call once the folder has been unmounted lazily, which this module leaves to its owner. If files
 * are still open the connection is cut: appends are committed, and other drafts go to the history.
 */
void mount_free(struct mount *mount);
