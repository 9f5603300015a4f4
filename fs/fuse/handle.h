/* An open file. It reads from a snapshot of the tree, or from its draft once that has content. */
#pragma once

#include "fs/fuse/node.h"

struct handle {
    struct node *node; /* the one that the kernel opened, which need not be its draft's */
    struct caller *opener;
    int flags;
    struct draft *draft;          /* NULL unless its process was writing the file */
    struct tree_reading *reading; /* with a draft, NULL until it is needed */
};

/* Also tells the kernel, through `info`, how to treat the file. */
struct handle *handle_new(struct node *node, struct caller *opener, struct fuse_file_info *info);

/* The handle must have left its draft. */
void handle_free(struct handle *handle);

static inline struct handle *handle_of(guint64 number)
{
    return (struct handle *)(uintptr_t)number;
}

/* Whether open(2) with these flags can change the file. */
static inline gboolean flags_write(int flags)
{
    return (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC);
}

/* The newest handle on the node that the caller's process opened and can read from, or NULL. */
struct handle *handle_find(const struct node *node, const struct caller *caller);
