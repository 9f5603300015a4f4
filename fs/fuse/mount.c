#include "fs/fuse/mount.h"

#include <unistd.h>

#include "fs/fuse/attributes.h"
#include "fs/fuse/dispatch.h"
#include "fs/fuse/draft.h"
#include "fs/fuse/file.h"
#include "fs/fuse/held_reply.h"
#include "fs/fuse/listing.h"
#include "fs/fuse/lock.h"
#include "fs/fuse/names.h"
#include "fs/memory/format/index.h"

/* RELEASE is a background request. Past this many, the next requests would overtake it. */
#define MAX_BACKGROUND 4096

static void negotiate(G_GNUC_UNUSED void *data, struct fuse_conn_info *connection)
{
    connection->max_write = MOUNT_MAX_WRITE;
    connection->max_background = MAX_BACKGROUND;
    connection->congestion_threshold = MAX_BACKGROUND;
    connection->want &=
        ~(unsigned)(FUSE_CAP_SPLICE_READ | FUSE_CAP_ASYNC_DIO | FUSE_CAP_HANDLE_KILLPRIV);
    /* A request that is waiting for its caller should not hold up the rest of its folder. */
    connection->want |= connection->capable & FUSE_CAP_PARALLEL_DIROPS;
}

/* For extended attributes and fallocate, which are left out, the kernel answers EOPNOTSUPP. */
static const struct fuse_lowlevel_ops operations = {
    .init = negotiate,

    .lookup = names_lookup,
    .forget = names_forget,
    .readlink = names_readlink,
    .mknod = names_mknod,
    .mkdir = names_mkdir,
    .symlink = names_symlink,
    .link = names_link,
    .unlink = names_remove,
    .rmdir = names_remove,
    .rename = names_rename,

    .getattr = attributes_get,
    .setattr = attributes_set,
    .statfs = attributes_statfs,

    .opendir = listing_open,
    .readdir = listing_read,
    .releasedir = listing_release,

    .open = file_open,
    .create = file_create,
    .read = file_read,
    .write = file_write,
    .flush = file_flush,
    .fsync = file_fsync,
    .release = file_release,

    .getlk = lock_test,
    .setlk = lock_range,
    .flock = lock_file,
};

static struct fuse_session *session_new(struct mount *mount, const char *source)
{
    /* libfuse splits its options at commas, and takes a backslash to escape one. */
    g_autoptr(GString) options = g_string_new(source);
    g_string_replace(options, "\\", "\\\\", 0);
    g_string_replace(options, ",", "\\,", 0);
    g_string_prepend(options, "-onosuid,nodev,default_permissions,subtype=batonfs,fsname=");

    char program[] = "batonfs";
    char *argv[] = {program, options->str, NULL};
    struct fuse_args args = FUSE_ARGS_INIT(2, argv);
    struct fuse_session *session = fuse_session_new(&args, &operations, sizeof operations, mount);
    fuse_opt_free_args(&args);
    return session;
}

/*
 * Only fuse_session_unmount() frees libfuse's copy of the path, but it also unmounts whatever is
 * at that path by now, unless the descriptor polls as an error. A pipe with no reader does.
 */
static void session_free(struct fuse_session *session)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) == 0) {
        close(ends[0]);
        if (dup3(ends[1], fuse_session_fd(session), O_CLOEXEC) >= 0)
            fuse_session_unmount(session);
        close(ends[1]);
    }
    fuse_session_destroy(session);
}

struct mount *mount_new(const struct mount_setup *setup, GError **error)
{
    struct mount *mount = g_new0(struct mount, 1);
    mount->session = session_new(mount, setup->source);
    if (!mount->session || fuse_session_mount(mount->session, setup->path) != 0) {
        /* libfuse gives its reason on standard error, and no code. */
        error_set(error, EIO, "cannot mount %s", setup->path);
        g_clear_pointer(&mount->session, fuse_session_destroy);
        g_free(mount);
        return NULL;
    }

    mount->setup = *setup;
    mount->setup.path = mount->setup.source = NULL;
    mount->uid = getuid();
    mount->gid = getgid();
    nodes_init(mount);
    handles_init(mount);
    listings_init(mount);
    mount->dispatch = dispatch_new(mount);
    return mount;
}

void mount_resume(struct mount *mount)
{
    dispatch_resume(mount->dispatch);
}

gboolean mount_has_open_files(const struct mount *mount)
{
    return g_hash_table_size(mount->handles) > 0;
}

gboolean mount_is_writing(const struct mount *mount, const char *path)
{
    for (const GList *link = mount->drafts.head; link; link = link->next) {
        const struct draft *draft = link->data;
        const char *open = draft->node->path;

        if (draft->writing > 0 && !draft->node->gone &&
            (g_str_equal(open, path) || (g_str_equal(path, INDEX_NAME) && index_page_number(open))))
            return TRUE;
    }
    return FALSE;
}

void mount_free(struct mount *mount)
{
    if (!mount)
        return;
    dispatch_free(mount->dispatch);
    held_replies_cancel(mount);
    locks_cancel_waits(mount);
    handles_finish(mount);
    listings_finish(mount);
    nodes_finish(mount);
    session_free(mount->session);
    g_free(mount);
}
