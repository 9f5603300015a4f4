#include "fs/fuse/reply.h"

#define STAT_BLOCK_BYTES 512

int reply_code(const GError *error)
{
    if (!error)
        return 0;

    int code = error->domain == BATON_ERROR && error->code != EUCLEAN ? error->code : EIO;
    if (code == EIO || code == ENOSPC || code == EDQUOT || code == ENOMEM)
        g_warning("%s", error->message);
    return code;
}

void reply_status(fuse_req_t req, const GError *error)
{
    fuse_reply_err(req, reply_code(error));
}

static struct timespec to_timespec(gint64 time)
{
    struct timespec result = {.tv_sec = time / SECOND, .tv_nsec = time % SECOND};
    if (result.tv_nsec < 0) {
        result.tv_sec--;
        result.tv_nsec += SECOND;
    }
    return result;
}

static struct stat to_stat(const struct node *node, const struct tree_stat *stat)
{
    return (struct stat){
        .st_ino = node->inode,
        .st_mode = stat->mode,
        .st_nlink = node->gone ? 0 : 1, /* on a folder, 1 tells find not to count subfolders */
        .st_uid = node->mount->uid,
        .st_gid = node->mount->gid,
        .st_size = stat->size,
        .st_blocks = (stat->size + STAT_BLOCK_BYTES - 1) / STAT_BLOCK_BYTES,
        .st_atim = to_timespec(stat->mtime),
        .st_mtim = to_timespec(stat->mtime),
        .st_ctim = to_timespec(stat->ctime),
    };
}

/* The kernel has one cache for all callers, so it may keep only what is true for all of them. */
static double cache_seconds(const struct node *node)
{
    gboolean shared = node->kind == NODE_VERSION || node->kind == NODE_FOLDER;
    return shared && node->stat.nature == TREE_STORED ? 1 : 0;
}

void reply_attributes(fuse_req_t req, const struct node *node, const struct tree_stat *stat)
{
    struct stat attributes = to_stat(node, stat);
    fuse_reply_attr(req, &attributes, cache_seconds(node));
}

gboolean reply_entry(fuse_req_t req, struct node *node, const struct tree_stat *stat,
                     const struct fuse_file_info *created)
{
    /* Names are never cached: which node one leads to depends on the caller. */
    struct fuse_entry_param entry = {
        .ino = node_id(node),
        .attr = to_stat(node, stat),
        .attr_timeout = cache_seconds(node),
        .entry_timeout = 0,
    };
    int result = created ? fuse_reply_create(req, &entry, created) : fuse_reply_entry(req, &entry);
    if (result != 0)
        return FALSE;
    node_ref(node);
    return TRUE;
}
