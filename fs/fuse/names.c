#include "fs/fuse/names.h"

#include "fs/fuse/draft.h"
#include "fs/fuse/file.h"
#include "fs/fuse/held_reply.h"
#include "fs/fuse/reply.h"
#include "store/base/bytes.h"

/* For what the tree does not show. Its own numbers are far larger. */
#define PLACEHOLDER_INODE 2

static struct node *look_up(fuse_req_t req, const char *path, struct tree_stat *stat,
                            GError **error)
{
    struct mount *mount = mount_of(req);
    struct tree_call call = request_call(req);

    struct draft *draft = draft_find(mount, call.caller, path);
    if (draft && (draft_is_dirty(draft) || node_follow(draft->node, &call))) {
        *stat = draft_stat(draft);
        return node_ref(draft->node);
    }
    if (!tree_lookup(&call, path, stat, error))
        return NULL;

    struct node *node = S_ISREG(stat->mode) && file_is_retrying(mount, fuse_req_ctx(req)->pid)
                            ? node_new_private(mount, call.caller, path, stat)
                            : node_get_shared(mount, path, stat);
    *stat = node->stat;
    return node;
}

void names_lookup(fuse_req_t req, fuse_ino_t parent, const char *name)
{
    g_autoptr(GError) error = NULL;
    struct tree_stat stat;
    g_autofree char *path = node_child_path(node_of(req, parent), name, &error);
    g_autoptr(Node) node = path ? look_up(req, path, &stat, &error) : NULL;
    if (node)
        reply_entry(req, node, &stat, NULL);
    else
        reply_status(req, error);
}

void names_forget(fuse_req_t req, fuse_ino_t id, uint64_t lookups)
{
    node_forget(node_of(req, id), lookups);
    fuse_reply_none(req);
}

void names_readlink(fuse_req_t req, fuse_ino_t id)
{
    g_autoptr(GError) error = NULL;
    struct tree_call call = request_call(req);
    g_autoptr(GBytes) bytes = node_peek(node_of(req, id), &call, &error);
    if (!bytes) {
        reply_status(req, error);
        return;
    }
    g_autofree char *target = bytes_to_text(bytes);
    fuse_reply_readlink(req, target);
}

struct tree_stat names_stat_created(const struct tree_call *call, const char *path, guint32 mode)
{
    struct tree_stat stat;
    if (tree_stat(call, path, &stat, NULL) && (stat.mode & S_IFMT) == (mode & S_IFMT))
        return stat;
    return (struct tree_stat){
        .inode = PLACEHOLDER_INODE,
        .nature = TREE_PERSONAL,
        .mode = mode,
        .mtime = call->now,
        .ctime = call->now,
    };
}

static void make(fuse_req_t req, fuse_ino_t parent, const char *name, guint32 mode,
                 const char *target)
{
    g_autoptr(GError) error = NULL;
    struct tree_call call = request_call(req);
    g_autofree char *path = node_child_path(node_of(req, parent), name, &error);
    if (!path || !tree_create(&call, path, mode, target, &error)) {
        reply_status(req, error);
        return;
    }
    struct tree_stat stat = names_stat_created(&call, path, mode);
    g_autoptr(Node) node = node_get_shared(mount_of(req), path, &stat);
    held_reply_entry(req, node, &stat);
}

void names_mknod(fuse_req_t req, fuse_ino_t parent, const char *name, mode_t mode,
                 G_GNUC_UNUSED dev_t device)
{
    if (S_ISREG(mode))
        make(req, parent, name, mode, NULL);
    else
        fuse_reply_err(req, EPERM);
}

void names_mkdir(fuse_req_t req, fuse_ino_t parent, const char *name, mode_t mode)
{
    make(req, parent, name, S_IFDIR | (mode & ALLPERMS), NULL);
}

void names_symlink(fuse_req_t req, const char *target, fuse_ino_t parent, const char *name)
{
    make(req, parent, name, S_IFLNK | ACCESSPERMS, target);
}

/* EPERM is what link(2) documents for a filesystem without hard links, and what git expects. */
void names_link(fuse_req_t req, G_GNUC_UNUSED fuse_ino_t id, G_GNUC_UNUSED fuse_ino_t parent,
                G_GNUC_UNUSED const char *name)
{
    fuse_reply_err(req, EPERM);
}

void names_remove(fuse_req_t req, fuse_ino_t parent, const char *name)
{
    g_autoptr(GError) error = NULL;
    struct mount *mount = mount_of(req);
    struct tree_call call = request_call(req);
    g_autofree char *path = node_child_path(node_of(req, parent), name, &error);

    if (path && drafts_commit_at(mount, path, NULL, &error) && tree_remove(&call, path, &error))
        nodes_remove(mount, path);
    if (!error && parent == FUSE_ROOT_ID)
        removal_reply_to_root_remove(req, name);
    else
        held_reply_status(req, error);
}

void names_rename(fuse_req_t req, fuse_ino_t parent, const char *name, fuse_ino_t new_parent,
                  const char *new_name, unsigned flags)
{
    g_autoptr(GError) error = NULL;
    struct mount *mount = mount_of(req);
    struct tree_call call = request_call(req);
    g_autofree char *from = node_child_path(node_of(req, parent), name, &error);
    g_autofree char *to = from ? node_child_path(node_of(req, new_parent), new_name, &error) : NULL;

    if (to && drafts_commit_at(mount, from, call.caller, &error) &&
        drafts_commit_at(mount, to, NULL, &error) && tree_rename(&call, from, to, flags, &error) &&
        !g_str_equal(from, to))
        nodes_rename(mount, from, to, (flags & RENAME_EXCHANGE) != 0);
    held_reply_status(req, error);
}
