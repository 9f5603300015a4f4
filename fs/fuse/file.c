#include "fs/fuse/file.h"

#include "fs/fuse/draft.h"
#include "fs/fuse/held_reply.h"
#include "fs/fuse/lock.h"
#include "fs/fuse/names.h"
#include "fs/fuse/reply.h"
#include "store/base/bytes.h"
#include "store/base/timers.h"

static void close_handle(struct handle *handle)
{
    if (handle->draft)
        draft_leave(handle);
    locks_drop_handle(handle);
    handle_free(handle);
}

void handles_init(struct mount *mount)
{
    mount->handles = g_hash_table_new(NULL, NULL);
    mount->retries = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

void handles_finish(struct mount *mount)
{
    drafts_interrupt(mount);
    g_autoptr(GList) handles = g_hash_table_get_keys(mount->handles);
    for (GList *link = handles; link; link = link->next)
        close_handle(link->data);
    g_hash_table_unref(mount->handles);
    g_hash_table_unref(mount->retries);
}

static gboolean retry_has_lapsed(G_GNUC_UNUSED gpointer thread, gpointer asked,
                                 G_GNUC_UNUSED gpointer data)
{
    return g_get_monotonic_time() - *(gint64 *)asked > OPEN_RETRY_US;
}

gboolean file_is_retrying(struct mount *mount, pid_t thread)
{
    g_hash_table_foreach_remove(mount->retries, retry_has_lapsed, NULL);
    return g_hash_table_contains(mount->retries, GINT_TO_POINTER(thread));
}

static void ask_for_retry(fuse_req_t req)
{
    gint64 now = g_get_monotonic_time();
    g_hash_table_insert(mount_of(req)->retries, GINT_TO_POINTER(fuse_req_ctx(req)->pid),
                        g_memdup2(&now, sizeof now));
    fuse_reply_err(req, ESTALE);
}

/* Returns whether this request is a retry. */
static gboolean end_retry(fuse_req_t req)
{
    return g_hash_table_remove(mount_of(req)->retries, GINT_TO_POINTER(fuse_req_ctx(req)->pid));
}

static gboolean has_own_draft(const struct node *node, const struct caller *caller)
{
    return node->draft && !node->gone && draft_find(node->mount, caller, node->path) == node->draft;
}

static gboolean start_handle(struct handle *handle, const struct tree_call *call, GError **error)
{
    if (flags_write(handle->flags) || handle->node->draft) {
        draft_join(handle);
        return !(handle->flags & O_TRUNC) || draft_resize(handle->draft, 0, error);
    }
    handle->reading = node_open(handle->node, call, handle->flags, error);
    return handle->reading != NULL;
}

/*
 * Reads from the kernel's cache never arrive here. That suits a program that only looks, since it
 * consumes nothing, and a version, since its bytes never change. What an editor has read is the
 * base of its write, so its reads must be seen.
 */
static gboolean may_use_cache(const struct handle *handle)
{
    if (handle->draft || handle->node->kind != NODE_VERSION ||
        !caller_habits(handle->opener).only_probes)
        return FALSE;

    struct tree_stat opened = tree_reading_stat(handle->reading);
    return opened.generation == handle->node->stat.generation &&
           opened.size == handle->node->stat.size;
}

static void reply_open(fuse_req_t req, struct handle *handle, struct fuse_file_info *info)
{
    gboolean cached = may_use_cache(handle);

    if (cached) {
        info->direct_io = FALSE;
        info->keep_cache = handle->node->cached;
        handle->node->cached = TRUE;
    }
    if (fuse_reply_open(req, info) != 0)
        close_handle(handle);
    else if (cached)
        tree_served(handle->reading, handle->opener, 0, (gsize)handle->node->stat.size, time_now());
}

void file_open(fuse_req_t req, fuse_ino_t id, struct fuse_file_info *info)
{
    g_autoptr(GError) error = NULL;
    struct tree_call call = request_call(req);
    struct node *node = node_of(req, id);
    gboolean retried = end_retry(req);

    if (flags_write(info->flags)) {
        if (!node->gone && !tree_may_write(&call, node->path, &error)) {
            reply_status(req, error);
            return;
        }
        /* A retry is taken on any node: one through /proc/self/fd comes with no LOOKUP. */
        if (!retried && !has_own_draft(node, call.caller)) {
            ask_for_retry(req);
            return;
        }
    }

    struct handle *handle = handle_new(node, call.caller, info);
    if (!start_handle(handle, &call, &error)) {
        close_handle(handle);
        reply_status(req, error);
    } else {
        reply_open(req, handle, info);
    }
}

/* For a CREATE that finds the name taken since its LOOKUP, and is to open what is there. */
static gboolean may_open_instead(const struct tree_call *call, const char *path, int flags,
                                 GError **error)
{
    struct tree_stat stat;
    if (!tree_stat(call, path, &stat, error))
        return FALSE;
    /* The kernel has checked no permission, and only it can follow a link: let it start over. */
    if (!S_ISREG(stat.mode) || (~stat.mode & (S_IRUSR | S_IWUSR)))
        return failure_on(error, ESTALE, path);
    return !flags_write(flags) || tree_may_write(call, path, error);
}

static struct handle *create_handle(fuse_req_t req, const char *path, mode_t mode,
                                    struct fuse_file_info *info, GError **error)
{
    struct tree_call call = request_call(req);
    g_autoptr(GError) refusal = NULL;
    gboolean made = tree_create(&call, path, mode, NULL, &refusal);
    if (!made && (refusal->code != EEXIST || (info->flags & O_EXCL))) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return NULL;
    }
    if (!made && !may_open_instead(&call, path, info->flags, error))
        return NULL;

    struct tree_stat stat = names_stat_created(&call, path, mode);
    struct draft *own = draft_find(mount_of(req), call.caller, path);
    g_autoptr(Node) node =
        own ? node_ref(own->node) : node_new_private(mount_of(req), call.caller, path, &stat);
    struct handle *handle = handle_new(node, call.caller, info);
    draft_join(handle);

    if (made && flags_write(info->flags) && !(info->flags & O_APPEND))
        draft_start_empty(handle->draft);
    if (!made && (info->flags & O_TRUNC) && !draft_resize(handle->draft, 0, error))
        g_clear_pointer(&handle, close_handle);
    return handle;
}

void file_create(fuse_req_t req, fuse_ino_t parent, const char *name, mode_t mode,
                 struct fuse_file_info *info)
{
    g_autoptr(GError) error = NULL;
    end_retry(req);
    g_autofree char *path = node_child_path(node_of(req, parent), name, &error);
    struct handle *handle =
        path ? create_handle(req, path, S_IFREG | (mode & ALLPERMS), info, &error) : NULL;
    if (!handle) {
        if (error->code == ESTALE)
            ask_for_retry(req);
        else
            reply_status(req, error);
        return;
    }

    struct tree_stat stat = draft_stat(handle->draft);
    if (!reply_entry(req, handle->node, &stat, info))
        close_handle(handle);
}

gboolean file_wants_reader(guint64 number)
{
    const struct handle *handle = handle_of(number);
    if (handle->draft && handle->draft->content)
        return FALSE;
    return !handle->reading || tree_reading_wants_reader(handle->reading);
}

/* Replies with up to `size` bytes from `offset`. Returns how many were delivered, or -1. */
static gssize reply_range(fuse_req_t req, const char *data, gsize length, size_t size, off_t offset)
{
    gsize count = (guint64)offset < length ? MIN(size, length - (gsize)offset) : 0;
    return fuse_reply_buf(req, count ? data + offset : NULL, count) == 0 ? (gssize)count : -1;
}

/*
 * Whether the kernel has been told of appends that this handle can no longer catch up with, since
 * the file has been replaced. A short read would then cut the file short for other readers.
 */
static gboolean is_behind_kernel(const struct handle *handle)
{
    struct tree_stat opened = tree_reading_stat(handle->reading);

    return handle->node->kind == NODE_VERSION &&
           opened.generation == handle->node->stat.generation &&
           opened.size < handle->node->stat.size;
}

static void read_node(fuse_req_t req, struct handle *handle, size_t size, off_t offset)
{
    g_autoptr(GError) error = NULL;
    struct tree_call call = mount_call(handle->node->mount, handle->opener);
    g_autoptr(GBytes) bytes = node_peek(handle->node, &call, &error);

    if (!bytes) {
        reply_status(req, error);
        return;
    }

    gsize length;
    const char *data = bytes_data(bytes, &length);
    reply_range(req, data, length, size, offset);
}

static void read_snapshot(fuse_req_t req, struct handle *handle, size_t size, off_t offset,
                          gboolean for_page_cache)
{
    /* That cache is shared by all callers. Refused, sendfile's users fall back to read(2). */
    if (for_page_cache && handle->node->kind == NODE_PERSONAL) {
        fuse_reply_err(req, EINVAL);
        return;
    }

    struct mount *mount = mount_of(req);
    struct caller *reader = mount->caller ? mount->caller : handle->opener;
    gsize length = g_bytes_get_size(tree_reading_bytes(handle->reading, FALSE));
    /* The page cache takes a short read for the end of the file, and does not ask again. */
    gboolean catch_up = for_page_cache || handle->draft || (guint64)offset >= length;
    const char *data = bytes_data(tree_reading_bytes(handle->reading, catch_up), &length);

    if (for_page_cache && is_behind_kernel(handle)) {
        read_node(req, handle, size, offset);
        return;
    }

    gssize sent = reply_range(req, data, length, size, offset);
    if (sent > 0 || (sent == 0 && length == 0))
        tree_served(handle->reading, reader, sent ? (gsize)offset : 0, (gsize)sent, time_now());
}

/* Leaves a handle that has a draft with the draft's content to read, or with a snapshot. */
static gboolean prepare_draft_read(struct handle *handle, GError **error)
{
    struct draft *draft = handle->draft;
    if (!draft_commit_appends(draft, error))
        return FALSE;
    if (draft->content || handle->reading)
        return TRUE;

    struct tree_call call = mount_call(draft->node->mount, handle->opener);
    node_follow(draft->node, &call);
    handle->reading = node_open(draft->node, &call, handle->flags, error);
    return handle->reading != NULL;
}

void file_read(fuse_req_t req, G_GNUC_UNUSED fuse_ino_t id, size_t size, off_t offset,
               struct fuse_file_info *info)
{
    g_autoptr(GError) error = NULL;
    struct handle *handle = handle_of(info->fh);
    const struct draft *draft = handle->draft;

    if (draft && !prepare_draft_read(handle, &error))
        reply_status(req, error);
    else if (draft && draft->content && !info->lock_owner && handle->node->kind == NODE_VERSION)
        fuse_reply_err(req, EINVAL); /* it would stay in the cache of that version */
    else if (draft && draft->content)
        reply_range(req, (const char *)draft->content->data, draft->content->len, size, offset);
    else
        read_snapshot(req, handle, size, offset, info->lock_owner == 0);
}

void file_write(fuse_req_t req, G_GNUC_UNUSED fuse_ino_t id, const char *data, size_t size,
                off_t offset, struct fuse_file_info *info)
{
    g_autoptr(GError) error = NULL;
    struct draft *draft = handle_of(info->fh)->draft;
    pid_t thread = fuse_req_ctx(req)->pid;

    /* The flags are those of now, not of the open: fcntl(2) can change O_APPEND. */
    if (info->flags & O_APPEND ? draft_append(draft, thread, data, size, &error)
                               : draft_write(draft, thread, data, size, (guint64)offset, &error))
        fuse_reply_write(req, size);
    else
        reply_status(req, error);
}

void file_flush(fuse_req_t req, G_GNUC_UNUSED fuse_ino_t id, struct fuse_file_info *info)
{
    g_autoptr(GError) error = NULL;
    struct handle *handle = handle_of(info->fh);
    if (flags_write(handle->flags))
        draft_flush(handle->draft, fuse_req_ctx(req)->pid, &error);
    locks_drop_owner(handle, info->lock_owner);
    held_reply_for_draft(req, flags_write(handle->flags) ? handle->draft : NULL, error);
}

void file_fsync(fuse_req_t req, G_GNUC_UNUSED fuse_ino_t id, G_GNUC_UNUSED int data_only,
                struct fuse_file_info *info)
{
    g_autoptr(GError) error = NULL;
    struct draft *draft = handle_of(info->fh)->draft;
    if (draft)
        draft_commit(draft, &error);
    held_reply_status(req, error);
}

void file_release(fuse_req_t req, G_GNUC_UNUSED fuse_ino_t id, struct fuse_file_info *info)
{
    struct handle *handle = handle_of(info->fh);
    /* What it was told of its project was for that read. It may commit, and read again at once. */
    if (handle->opener->for_reading)
        resolver_forget(mount_of(req)->setup.resolver, handle->opener->pid);
    close_handle(handle);
    fuse_reply_err(req, 0);
}
