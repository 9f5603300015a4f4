#include "fs/fuse/request_path.h"

#include "fs/fuse/handle.h"

static char *child_path(struct mount *mount, guint64 folder, const char *name)
{
    return node_child_path(node_in(mount, folder), name, NULL);
}

/* The old name comes first. */
static char *rename_target(struct mount *mount, guint64 folder, const char *names)
{
    return child_path(mount, folder, names + strlen(names) + 1);
}

/*
 * A LOOKUP is not among these: it can hold up its whole folder, and the size that it tells is never
 * cached. The size of an open file is that of its snapshot.
 */
char *request_path_of(struct mount *mount, const struct fuse_in_header *request,
                      const struct caller *caller, enum tree_intent *intent)
{
    const void *arguments = request + 1;
    const struct node *node = node_in(mount, request->nodeid);

    *intent = TREE_TO_WRITE;
    switch (request->opcode) {
    case FUSE_GETATTR:
        *intent = TREE_TO_READ;
        return node->kind == NODE_PERSONAL && !handle_find(node, caller) ? g_strdup(node->path)
                                                                         : NULL;
    case FUSE_READLINK:
        return caller_may_write(caller) ? g_strdup(node->path) : NULL;
    case FUSE_OPEN:
        if (!flags_write((int)((const struct fuse_open_in *)arguments)->flags))
            *intent = TREE_TO_READ;
        return g_strdup(node->path);
    case FUSE_CREATE:
        return child_path(mount, request->nodeid,
                          (const char *)((const struct fuse_create_in *)arguments + 1));
    case FUSE_RENAME: {
        const struct fuse_rename_in *in = arguments;
        return rename_target(mount, in->newdir, (const char *)(in + 1));
    }
    case FUSE_RENAME2: {
        const struct fuse_rename2_in *in = arguments;
        return rename_target(mount, in->newdir, (const char *)(in + 1));
    }
    default:
        return NULL;
    }
}

gboolean request_path_is_common(struct mount *mount, const struct fuse_in_header *request)
{
    const void *arguments = request + 1;
    const struct node *node = node_in(mount, request->nodeid);

    if (request->opcode == FUSE_LOOKUP) {
        g_autofree char *path = node_child_path(node, arguments, NULL);

        return path && tree_is_common(mount->setup.folder, path);
    }
    return request->opcode == FUSE_GETATTR && tree_is_common(mount->setup.folder, node->path);
}

gboolean request_path_is_moving(struct mount *mount, const struct fuse_in_header *request)
{
    const struct node *node = node_in(mount, request->nodeid);
    g_autofree char *child = request->opcode == FUSE_LOOKUP
                                 ? node_child_path(node, (const char *)(request + 1), NULL)
                                 : NULL;

    return tree_is_moving(mount->setup.folder, child ? child : node->path);
}
