#include "store/plain/change.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "store/base/bytes.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/base/timers.h"
#include "store/os/fs.h"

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

/* What a write changes and a rename does not. */
static char *fingerprint(const struct plain_stat *stat)
{
    return g_strdup_printf("+%" G_GINT64_FORMAT ".%" G_GINT64_FORMAT ".%" G_GINT64_FORMAT ",",
                           stat->inode, stat->size, stat->mtime);
}

/*
 * A temporary name that someone else's file can end up under. It lists the files that may be
 * deleted there, so that they can be told from any other even after a crash.
 */
static char *parking_name(const struct plain_change *change)
{
    g_autofree char *start = random_name(TEMPORARY_PREFIX);
    g_autofree char *old = fingerprint(&change->expected);
    g_autofree char *new = fingerprint(&change->result);

    return g_strconcat(start, old, new, NULL);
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

    fs_set_attribute(GPOINTER_TO_INT(fd), attribute, value);
}

static gboolean make_file(const struct plain_change *change, int folder, const char *name,
                          const struct timespec times[2])
{
    g_auto(Fd) fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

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

/* Asks about writers first: one that finishes in between then shows in the signature. */
static gboolean examine(int folder, const char *name, struct plain_stat *stat, gboolean *is_open,
                        GError **error)
{
    if (!plain_stat(folder, name, stat, error))
        return FALSE;
    *is_open = S_ISREG(stat->mode) && plain_is_being_written(folder, name);
    return plain_stat(folder, name, stat, error);
}

/* Whether `name` is the expected file, and left alone. A rename changes a file's ctime. */
static gboolean check(const struct plain_change *change, int folder, const char *name,
                      gboolean force, GError **error)
{
    gboolean renamed = !g_str_equal(name, path_name(change->path));
    struct plain_stat now;
    gboolean is_open;

    if (!examine(folder, name, &now, &is_open, error))
        return FALSE;
    if (renamed)
        now.ctime = change->expected.ctime;
    if (!plain_stat_matches(&change->expected, &now))
        return plain_change_stale(error);
    if (is_open && !force)
        return failure(error, ETXTBSY, "is open for writing outside the mount");
    return TRUE;
}

/* Most writers close at once, and are better waited for than overruled. */
static gboolean stays_open(const struct plain_change *change, int folder)
{
    gint64 deadline = g_get_monotonic_time() + REPLACE_PATIENCE_US;

    while (S_ISREG(change->expected.mode) &&
           plain_is_being_written(folder, path_name(change->path))) {
        if (g_get_monotonic_time() > deadline)
            return TRUE;
        g_usleep(2000);
    }
    return FALSE;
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
    return fs_rename_to_free_name(folder, from, to) ||
           (flag_is_unsupported() && renameat(folder, from, folder, to) == 0);
}

static gboolean is_disposable(int folder, const char *temporary)
{
    struct plain_stat now;
    gboolean is_open;

    if (!strchr(temporary, '+'))
        return TRUE;
    if (!examine(folder, temporary, &now, &is_open, NULL) || is_open)
        return FALSE;

    g_autofree char *print = fingerprint(&now);
    return strstr(temporary, print) != NULL;
}

gboolean plain_temporary_clear(int folder, const char *temporary)
{
    if (is_disposable(folder, temporary))
        return unlinkat(folder, temporary, 0) == 0;

    g_autofree char *name = random_name("recovered-");
    return rename_to_free_name(folder, temporary, name);
}

/* A write can land between the check and the rename, so what was displaced is checked again. */
static gboolean exchange(const struct plain_change *change, int folder, const char *parking,
                         gboolean force, GError **error)
{
    const char *name = path_name(change->path);

    if (!fs_exchange(folder, parking, name))
        return (flag_is_unsupported() && renameat(folder, parking, folder, name) == 0) ||
               rename_failed(error);
    if (check(change, folder, parking, force, error))
        return TRUE;
    fs_exchange(folder, parking, name);
    return FALSE;
}

static gboolean swap_in(const struct plain_change *change, int folder, const char *temporary,
                        gboolean force, GError **error)
{
    const char *name = path_name(change->path);

    if (!change->expected.mode)
        return rename_to_free_name(folder, temporary, name) || rename_failed(error);

    g_autofree char *parking = parking_name(change);
    if (renameat(folder, temporary, folder, parking) != 0)
        return rename_failed(error);
    force = force && stays_open(change, folder);
    gboolean ok = check(change, folder, name, force, error) &&
                  exchange(change, folder, parking, force, error);
    plain_temporary_clear(folder, parking);
    return ok;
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
                  swap_in(change, folder, temporary, force, error);

    if (ok)
        complete_result(change, folder);
    unlinkat(folder, temporary, 0);
    return ok;
}

gboolean plain_change_remove(const struct plain_change *change, int folder, gboolean force,
                             GError **error)
{
    g_autofree char *parking = parking_name(change);
    const char *name = path_name(change->path);

    if (S_ISDIR(change->expected.mode))
        return unlinkat(folder, name, AT_REMOVEDIR) == 0 ||
               (errno == ENOTDIR ? plain_change_stale(error) : rename_failed(error));
    force = force && stays_open(change, folder);
    if (!check(change, folder, name, force, error))
        return FALSE;
    /* A new name may need room, and removing is how room is made. */
    if (renameat(folder, name, folder, parking) != 0)
        return ((errno == ENOSPC || errno == EDQUOT) && unlinkat(folder, name, 0) == 0) ||
               rename_failed(error);
    if (check(change, folder, parking, force, error))
        return plain_temporary_clear(folder, parking) || rename_failed(error);
    if (!rename_to_free_name(folder, parking, name))
        plain_temporary_clear(folder, parking);
    return FALSE;
}
