#include "store/os/fs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>

#include "store/base/limits.h"

#define ATTRIBUTE_BYTES 4096

G_STATIC_ASSERT(FS_RENAME_TO_FREE_NAME == RENAME_NOREPLACE && FS_RENAME_SWAP == RENAME_EXCHANGE);

static gboolean examine(int folder, const char *path, int flags, unsigned wanted,
                        struct fs_facts *facts)
{
    struct statx raw;

    if (statx(folder, path, flags, wanted, &raw) != 0)
        return FALSE;
    *facts = (struct fs_facts){
        .inode = raw.stx_ino,
        .device = makedev(raw.stx_dev_major, raw.stx_dev_minor),
        .has_birth = (raw.stx_mask & STATX_BTIME) != 0,
        .birth = {raw.stx_btime.tv_sec, raw.stx_btime.tv_nsec},
        .mtime = {raw.stx_mtime.tv_sec, raw.stx_mtime.tv_nsec},
        .is_mount_root = (raw.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0,
    };
    return TRUE;
}

gboolean fs_examine(const char *path, struct fs_facts *facts)
{
    return examine(AT_FDCWD, path, 0, STATX_INO | STATX_BTIME | STATX_MTIME, facts);
}

gboolean fs_is_open_on(int fd, const char *path)
{
    int flags = fcntl(fd, F_GETFL);
    struct fs_facts opened, named;

    return flags >= 0 && !(flags & O_PATH) &&
           examine(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_INO, &opened) &&
           examine(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_INO, &named) &&
           opened.inode == named.inode && opened.device == named.device;
}

/* The kernel refuses a read lease on a file that is open for writing. */
gboolean fs_has_writer(int fd)
{
    /* An open during the lease signals us: with SIGURG, which does nothing, rather than SIGIO. */
    if (fcntl(fd, F_SETSIG, SIGURG) != 0)
        return FALSE;
    if (fcntl(fd, F_SETLEASE, F_RDLCK) != 0)
        return errno == EAGAIN;
    fcntl(fd, F_SETLEASE, F_UNLCK);
    return FALSE;
}

gint64 fs_clock(void)
{
    struct timespec now = {0};

    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return time_from_spec(now);
}

gboolean fs_rename_to_free_name(int folder, const char *from, const char *to)
{
    return renameat2(folder, from, folder, to, RENAME_NOREPLACE) == 0;
}

gboolean fs_exchange(int folder, const char *one, const char *other)
{
    return renameat2(folder, one, folder, other, RENAME_EXCHANGE) == 0;
}

char *fs_get_attribute(const char *path, const char *name)
{
    char value[ATTRIBUTE_BYTES];
    ssize_t size = getxattr(path, name, value, sizeof value);

    return size < 0 ? NULL : g_strndup(value, (gsize)size);
}

gboolean fs_set_attribute(int fd, const char *name, const char *value)
{
    return fsetxattr(fd, name, value, strlen(value), 0) == 0;
}

GHashTable *fs_list_attributes(int fd, const char *prefix)
{
    char names[ATTRIBUTE_BYTES], value[ATTRIBUTE_BYTES];
    ssize_t end = flistxattr(fd, names, sizeof names);
    GHashTable *found = NULL;

    for (ssize_t at = 0; at < end; at += (ssize_t)strlen(names + at) + 1) {
        const char *name = names + at;

        if (!g_str_has_prefix(name, prefix))
            continue;
        ssize_t size = fgetxattr(fd, name, value, sizeof value);
        if (size < 0)
            continue;
        if (!found)
            found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_hash_table_insert(found, g_strdup(name + strlen(prefix)), g_strndup(value, (gsize)size));
    }
    return found;
}
