#include "fs/fuse/attributes.h"

#include "fs/fuse/draft.h"
#include "fs/fuse/file.h"
#include "fs/fuse/held_reply.h"
#include "fs/fuse/reply.h"

#define STATFS_BLOCK_BYTES 4096

/* The kernel names the open file for ftruncate(2) and lseek(2), but not for fstat or fchmod. */
static struct handle *named_handle(const struct node *node, const struct fuse_file_info *info)
{
    return info && S_ISREG(node->stat.mode) ? handle_of(info->fh) : NULL;
}

static struct draft *draft_of(const struct node *node, const struct handle *handle,
                              const struct caller *caller)
{
    if (handle && handle->draft)
        return handle->draft;
    if (node->draft)
        return node->draft;
    /* A writer can be left on a node that is not its draft's; see file_open(). */
    for (GSList *link = node->handles; link; link = link->next) {
        const struct handle *other = link->data;
        if (other->draft && g_str_equal(other->opener->process, caller->process))
            return other->draft;
    }
    return NULL;
}

static struct tree_stat current_stat(fuse_req_t req, struct node *node, struct handle *handle)
{
    struct tree_call call = request_call(req);
    struct draft *draft = draft_of(node, handle, call.caller);
    /* What is said of a version is cached for everyone, so it is never a draft's. */
    if (draft && node->kind != NODE_VERSION)
        return draft_stat(draft);

    if (!handle)
        handle = handle_find(node, call.caller);
    /* A personal file has just been made for its reader, and a writer only asks for its mode. */
    gboolean is_known =
        node->kind == NODE_PERSONAL
            ? handle && handle->reading
            : node->kind == NODE_PRIVATE && file_is_retrying(node->mount, fuse_req_ctx(req)->pid);
    gboolean current = is_known || node_refresh(node, &call);
    struct tree_stat stat = node->stat;
    if (is_known && handle && handle->reading)
        stat = tree_reading_stat(handle->reading);
    if (handle && handle->reading && (node->kind != NODE_VERSION || !current))
        stat.size = (gint64)g_bytes_get_size(tree_reading_bytes(handle->reading, TRUE));
    return stat;
}

void attributes_get(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info)
{
    struct node *node = node_of(req, id);
    struct tree_stat stat = current_stat(req, node, named_handle(node, info));
    reply_attributes(req, node, &stat);
}

static struct tree_attributes to_attributes(const struct node *node, const struct stat *wanted,
                                            int which, gint64 now)
{
    struct tree_attributes attributes = {.mtime = TREE_KEEP_MTIME};
    if (which & FUSE_SET_ATTR_MODE)
        attributes.mode = (node->stat.mode & S_IFMT) | (wanted->st_mode & ALLPERMS);
    /* The time that comes with a truncation is only that of the write. */
    if ((which & FUSE_SET_ATTR_MTIME) && !(which & FUSE_SET_ATTR_SIZE))
        attributes.mtime = which & FUSE_SET_ATTR_MTIME_NOW ? now : time_from_spec(wanted->st_mtim);
    return attributes;
}

static gboolean check_owner(const struct node *node, const struct stat *wanted, int which,
                            GError **error)
{
    if (((which & FUSE_SET_ATTR_UID) && wanted->st_uid != node->mount->uid) ||
        ((which & FUSE_SET_ATTR_GID) && wanted->st_gid != node->mount->gid))
        return failure_on(error, EPERM, node->path);
    return TRUE;
}

static gboolean resize_by_path(const struct node *node, const struct tree_call *call, guint64 size,
                               GError **error)
{
    if (node->gone)
        return failure_on(error, ESTALE, node->path);
    if (size > LIMIT_FILE_BYTES)
        return failure_on(error, EFBIG, node->path);
    if (!tree_may_write(call, node->path, error))
        return FALSE;
    g_autoptr(GBytes) before = tree_peek(call, node->path, error);
    if (!before)
        return FALSE;

    gsize kept = MIN(g_bytes_get_size(before), size);
    char *data = g_malloc0(size);
    if (kept > 0)
        memcpy(data, g_bytes_get_data(before, NULL), kept);
    g_autoptr(GBytes) after = g_bytes_new_take(data, size);
    struct tree_change change = {.bytes = after, .attributes.mtime = TREE_KEEP_MTIME};
    return tree_write(call, node->path, &change, error);
}

/* Whether the node's path still leads to its file, be that a later version. */
static gboolean is_at_path(struct node *node, const struct tree_call *call)
{
    struct tree_stat stat;
    return node_follow(node, call) ||
           (!node->gone && tree_lookup(call, node->path, &stat, NULL) && stat.inode == node->inode);
}

static gboolean apply(struct node *node, struct draft *draft, const struct tree_call *call,
                      struct tree_attributes attributes, GError **error)
{
    if (!attributes.mode && attributes.mtime == TREE_KEEP_MTIME)
        return TRUE;
    if (draft && draft_is_dirty(draft)) {
        draft_stage(draft, attributes);
        return TRUE;
    }
    if (is_at_path(node, call) && !tree_set_attributes(call, node->path, attributes, error))
        return FALSE;

    /* For a file that has been removed or replaced, this is all that changes. */
    if (attributes.mode)
        node->stat.mode = attributes.mode;
    if (attributes.mtime != TREE_KEEP_MTIME)
        node->stat.mtime = attributes.mtime;
    if (draft)
        nodes_expire(node->mount, node->path);
    return TRUE;
}

void attributes_set(fuse_req_t req, fuse_ino_t id, struct stat *wanted, int which,
                    struct fuse_file_info *info)
{
    g_autoptr(GError) error = NULL;
    struct tree_call call = request_call(req);
    struct node *node = node_of(req, id);
    struct handle *handle = named_handle(node, info);
    struct draft *draft = draft_of(node, handle, call.caller);

    gboolean ok = check_owner(node, wanted, which, &error);
    gboolean by_path = (which & FUSE_SET_ATTR_SIZE) && !(draft && draft->writing > 0);
    if (ok && (which & FUSE_SET_ATTR_SIZE)) {
        guint64 size = (guint64)wanted->st_size;
        ok =
            by_path ? resize_by_path(node, &call, size, &error) : draft_resize(draft, size, &error);
    }
    if (!ok || !apply(node, draft, &call, to_attributes(node, wanted, which, call.now), &error)) {
        reply_status(req, error);
        return;
    }

    struct tree_stat stat = current_stat(req, node, handle);
    if (by_path)
        held_reply_attributes(req, node, &stat);
    else
        reply_attributes(req, node, &stat);
}

/* With no blocks, df leaves the mount out. */
void attributes_statfs(fuse_req_t req, G_GNUC_UNUSED fuse_ino_t id)
{
    struct statvfs totals = {
        .f_bsize = STATFS_BLOCK_BYTES,
        .f_frsize = STATFS_BLOCK_BYTES,
        .f_namemax = LIMIT_NAME_BYTES,
    };
    fuse_reply_statfs(req, &totals);
}
