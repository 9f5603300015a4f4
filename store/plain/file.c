#include "store/plain/file.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/base/timers.h"
#include "store/os/fs.h"

#define READ_FLAGS (O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

gboolean plain_stat(int folder, const char *name, struct plain_stat *stat, GError **error)
{
    struct stat raw;

    *stat = (struct plain_stat){0};
    if ((*name ? fstatat(folder, name, &raw, AT_SYMLINK_NOFOLLOW) : fstat(folder, &raw)) != 0)
        return errno == ENOENT || failure_errno(error, "cannot be examined");
    *stat = (struct plain_stat){raw.st_mode, (gint64)raw.st_ino, raw.st_size,
                                time_from_spec(raw.st_mtim), time_from_spec(raw.st_ctim)};
    return TRUE;
}

gboolean plain_stat_matches(const struct plain_stat *before, const struct plain_stat *now)
{
    if (before->mode != now->mode)
        return FALSE;
    if (!now->mode || S_ISDIR(now->mode))
        return TRUE;
    return before->inode == now->inode && before->size == now->size &&
           before->mtime == now->mtime && before->ctime == now->ctime;
}

int plain_open_folder(int root, const char *path, GError **error)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    int fd = fcntl(root, F_DUPFD_CLOEXEC, 0);

    for (char **name = names; fd >= 0 && *name; name++) {
        int parent = fd;

        fd = fd_pin(parent, *name, O_DIRECTORY | O_NOFOLLOW);
        fd_close(parent);
    }
    if (fd < 0) {
        if (errno == ENOTDIR || errno == ELOOP)
            errno = ENOENT;
        error_set_errno(error, "cannot be reached");
    }
    return fd;
}

gboolean plain_is_being_written(int folder, const char *name)
{
    g_auto(Fd) fd = openat(folder, name, READ_FLAGS);

    return fd >= 0 && fs_has_writer(fd);
}

static gint64 stamp_precision(gint64 stamp)
{
    return stamp % SECOND ? 1 : SECOND;
}

/* Whether a change made now could get the same stamp. */
static gboolean is_this_tick(gint64 stamp)
{
    gint64 age = fs_clock() - stamp;

    return age > -SECOND && age < stamp_precision(stamp);
}

/* Takes the signature once it can be trusted and the file is not half written, if that is soon. */
static gboolean stat_at_rest(int fd, struct plain_stat *stat, GError **error)
{
    gint64 start = g_get_monotonic_time();

    while (plain_stat(fd, "", stat, error)) {
        gint64 waited = (g_get_monotonic_time() - start) * 1000;
        gboolean unsure = is_this_tick(stat->ctime);
        gboolean active = fs_clock() - stat->ctime < OUTSIDE_WRITER_PATIENCE && fs_has_writer(fd);

        if (!(unsure || active) ||
            waited > OUTSIDE_WRITER_PATIENCE + stamp_precision(stat->ctime)) {
            if (unsure)
                stat->ctime = 0;
            return TRUE;
        }
        g_usleep(2000);
    }
    return FALSE;
}

/* Up to `size` bytes. If the file has grown, its signature has changed as well. */
static GBytes *read_bytes(int fd, gsize size, GError **error)
{
    g_autofree char *data = g_malloc(size + 1);
    gsize have = 0;

    while (have < size) {
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, data + have, size - have));

        if (got < 0) {
            error_set_errno(error, "cannot be read");
            return NULL;
        }
        if (got == 0)
            break;
        have += (gsize)got;
    }
    return g_bytes_new_take(g_steal_pointer(&data), have);
}

static gboolean read_file(int folder, const char *name, struct plain_file *file, GError **error)
{
    g_auto(Fd) fd = openat(folder, name, READ_FLAGS);

    if (fd < 0)
        return failure_errno(error, "cannot be read");
    if (!stat_at_rest(fd, &file->stat, error))
        return FALSE;
    if (!S_ISREG(file->stat.mode))
        return failure(error, ENOENT, "is no longer a file");
    if (!plain_check_size(&file->stat, error))
        return FALSE;
    file->labels = fs_list_attributes(fd, PLAIN_LABEL_PREFIX);
    file->content = read_bytes(fd, (gsize)file->stat.size, error);
    return file->content != NULL;
}

static gboolean read_link(int folder, const char *name, struct plain_file *file, GError **error)
{
    char target[PATH_MAX];
    ssize_t size = readlinkat(folder, name, target, sizeof target);

    if (size < 0)
        return failure_errno(error, "cannot be read");
    file->content = g_bytes_new(target, (gsize)size);
    return TRUE;
}

gboolean plain_read(int root, const char *path, struct plain_file *file, GError **error)
{
    g_autofree char *parent = path_parent(path);
    g_auto(Fd) folder = plain_open_folder(root, parent, error);

    if (folder < 0 || !plain_stat(folder, path_name(path), &file->stat, error))
        return FALSE;
    if (S_ISREG(file->stat.mode))
        return read_file(folder, path_name(path), file, error);
    if (S_ISLNK(file->stat.mode))
        return read_link(folder, path_name(path), file, error);
    return failure(error, ENOENT, "is no longer a file");
}

void plain_file_clear(struct plain_file *file)
{
    g_clear_pointer(&file->content, g_bytes_unref);
    g_clear_pointer(&file->labels, g_hash_table_unref);
}

gboolean plain_check_size(const struct plain_stat *stat, GError **error)
{
    return !S_ISREG(stat->mode) || (guint64)stat->size <= LIMIT_FILE_BYTES ||
           failure(error, EFBIG, "is larger than %zu MiB", LIMIT_FILE_BYTES >> 20);
}
