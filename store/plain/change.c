#include "store/plain/change.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "store/base/bytes.h"
#include "store/base/limits.h"
#include "store/base/path.h"

void plain_change_free(struct plain_change *change)
{
    g_free(change->path);
    g_clear_pointer(&change->content, g_bytes_unref);
    g_clear_pointer(&change->labels, g_hash_table_unref);
    g_clear_error(&change->error);
    g_free(change);
}

gboolean plain_change_stale(GError **error)
{
    return failure(error, ESTALE, "was changed outside the mount, and is not overwritten");
}

void plain_times(gint64 mtime, struct timespec times[2])
{
    gint64 fraction = (mtime % SECOND + SECOND) % SECOND;

    times[0] = (struct timespec){.tv_nsec = UTIME_OMIT};
    times[1] = (struct timespec){mtime / SECOND - (mtime % SECOND < 0), fraction};
}

static char *random_name(const char *prefix)
{
    return g_strdup_printf("%s%08x%08x", prefix, g_random_int(), g_random_int());
}

static gboolean write_bytes(int fd, GBytes *bytes)
{
    gsize size;
    const char *data = bytes_data(bytes, &size);

    for (gsize done = 0; done < size;) {
        ssize_t put = TEMP_FAILURE_RETRY(write(fd, data + done, size - done));

        if (put < 0)
            return FALSE;
        done += (gsize)put;
    }
    return TRUE;
}

static void write_label(gpointer name, gpointer value, gpointer fd)
{
    g_autofree char *attribute = g_strconcat(PLAIN_LABEL_PREFIX, name, NULL);

    fsetxattr(GPOINTER_TO_INT(fd), attribute, value, strlen(value), 0);
}

static gboolean make_file(const struct plain_change *change, int folder, const char *name,
                          const struct timespec times[2])
{
    g_auto(PlainFd) fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd < 0 || !write_bytes(fd, change->content))
        return FALSE;
    if (change->labels)
        g_hash_table_foreach(change->labels, write_label, GINT_TO_POINTER(fd));
    return fchmod(fd, change->mode & ALLPERMS) == 0 && futimens(fd, times) == 0 && fsync(fd) == 0;
}

static gboolean make_link(const struct plain_change *change, int folder, const char *name,
                          const struct timespec times[2])
{
    g_autofree char *target = bytes_to_text(change->content);

    return symlinkat(target, folder, name) == 0 &&
           utimensat(folder, name, times, AT_SYMLINK_NOFOLLOW) == 0;
}

static gboolean make(const struct plain_change *change, int folder, const char *name,
                     GError **error)
{
    struct timespec times[2];

    plain_times(change->mtime, times);
    if (S_ISLNK(change->mode) ? make_link(change, folder, name, times)
                              : make_file(change, folder, name, times))
        return TRUE;
    return failure_errno(error, "cannot be written");
}

/* Whether `name` is the expected file, and left alone. A rename changes a file's ctime. */
static gboolean check(const struct plain_change *change, int folder, const char *name,
                      gboolean force, GError **error)
{
    gboolean renamed = !g_str_equal(name, path_name(change->path));
    struct plain_stat now;

    if (!plain_stat(folder, name, &now, error))
        return FALSE;
    if (renamed)
        now.ctime = change->expected.ctime;
    if (!plain_stat_matches(&change->expected, &now))
        return plain_change_stale(error);
    if (!force && S_ISREG(now.mode) && plain_is_being_written(folder, name))
        return failure(error, ETXTBSY, "is open for writing outside the mount");
    return TRUE;
}

static gboolean flag_is_unsupported(void)
{
    return errno == EINVAL || errno == ENOSYS || errno == ENOTSUP;
}

static gboolean rename_failed(GError **error)
{
    if (errno == EEXIST || errno == ENOENT || errno == ENOTEMPTY)
        return plain_change_stale(error);
    return failure_errno(error, "cannot be replaced or removed");
}

static gboolean rename_to_free_name(int folder, const char *from, const char *to)
{
    return renameat2(folder, from, folder, to, RENAME_NOREPLACE) == 0 ||
           (flag_is_unsupported() && renameat(folder, from, folder, to) == 0);
}

/* For someone's file that cannot go back to its name: any name that no scan sweeps away. */
static void rescue(int folder, const char *temporary)
{
    g_autofree char *name = random_name("recovered-");

    rename_to_free_name(folder, temporary, name);
}

/* A write can land between the check and the rename, so what was displaced is checked again. */
static gboolean swap_in(const struct plain_change *change, int folder, const char *temporary,
                        gboolean force, GError **error)
{
    const char *name = path_name(change->path);

    if (!change->expected.mode)
        return rename_to_free_name(folder, temporary, name) || rename_failed(error);
    if (renameat2(folder, temporary, folder, name, RENAME_EXCHANGE) != 0)
        return (flag_is_unsupported() && renameat(folder, temporary, folder, name) == 0) ||
               rename_failed(error);
    if (check(change, folder, temporary, force, error))
        return TRUE;
    if (renameat2(folder, temporary, folder, name, RENAME_EXCHANGE) != 0)
        rescue(folder, temporary);
    return FALSE;
}

/*
 * All but the ctime is from before the rename, so that a write which follows it at once is not
 * taken for ours. Such a write sets the mtime, and only shows if that is a different one.
 */
static void complete_result(struct plain_change *change, int folder)
{
    struct plain_stat now;

    plain_stat(folder, path_name(change->path), &now, NULL);
    change->result.ctime = change->result.mtime == now.ctime ? 0 : now.ctime;
}

gboolean plain_change_put(struct plain_change *change, int folder, gboolean force, GError **error)
{
    g_autofree char *temporary = random_name(TEMPORARY_PREFIX);
    gboolean ok = make(change, folder, temporary, error) &&
                  plain_stat(folder, temporary, &change->result, error) &&
                  check(change, folder, path_name(change->path), force, error) &&
                  swap_in(change, folder, temporary, force, error);

    if (ok)
        complete_result(change, folder);
    unlinkat(folder, temporary, 0);
    return ok;
}

gboolean plain_change_remove(const struct plain_change *change, int folder, gboolean force,
                             GError **error)
{
    g_autofree char *temporary = random_name(TEMPORARY_PREFIX);
    const char *name = path_name(change->path);

    if (S_ISDIR(change->expected.mode))
        return unlinkat(folder, name, AT_REMOVEDIR) == 0 ||
               (errno == ENOTDIR ? plain_change_stale(error) : rename_failed(error));
    if (!check(change, folder, name, force, error))
        return FALSE;
    /* A new name may need room, and removing is how room is made. */
    if (renameat(folder, name, folder, temporary) != 0)
        return ((errno == ENOSPC || errno == EDQUOT) && unlinkat(folder, name, 0) == 0) ||
               rename_failed(error);
    if (check(change, folder, temporary, force, error))
        return unlinkat(folder, temporary, 0) == 0 || rename_failed(error);
    if (!rename_to_free_name(folder, temporary, name))
        rescue(folder, temporary);
    return FALSE;
}
