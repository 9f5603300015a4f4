#include "store/plain/batch.h"

#include <fcntl.h>
#include <unistd.h>

#include "store/base/path.h"

/* A folder that the batch has been in, and how to leave it. No descriptor is held meanwhile. */
struct visit {
    guint32 mode;
    gint64 mtime;
    gboolean changed;            /* not merely passed through */
    struct plain_change *change; /* of the folder itself, or NULL */
};

struct run {
    const struct plain_batch *batch;
    GTree *visits; /* by path, descending, so a folder comes before those above it */
};

gboolean plain_is_disk_trouble(const GError *error)
{
    return error && (error->code == ENOSPC || error->code == EDQUOT || error->code == EIO);
}

gboolean plain_is_outside_writer(const GError *error)
{
    return error->code == ESTALE || error->code == ETXTBSY;
}

static int compare_descending(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return strcmp(b, a);
}

/* fchmod() takes nothing from fd_pin(), and a folder's mode may allow no other. */
static gboolean set_mode(int fd, guint32 mode)
{
    g_autofree char *name = fd_path(fd);

    return chmod(name, mode & ALLPERMS) == 0;
}

/* Remembers the folder as it is, then gives its owner the permissions in `needed`. */
static gboolean unlock(struct run *run, int fd, const char *path, guint32 needed, GError **error)
{
    struct visit *visit = g_tree_lookup(run->visits, path);
    struct plain_stat stat;

    if (!plain_stat(fd, "", &stat, error))
        return FALSE;
    if (!visit) {
        visit = g_new(struct visit, 1);
        *visit = (struct visit){.mode = stat.mode, .mtime = stat.mtime};
        g_tree_insert(run->visits, g_strdup(path), visit);
    }
    gboolean locked = (stat.mode & needed) != needed;
    visit->changed |= locked || (needed & S_IWUSR);
    return !locked || set_mode(fd, stat.mode | S_IRWXU) ||
           failure_errno(error, "is in a folder that cannot be made writable");
}

static int enter(struct run *run, const char *path, guint32 needed, GError **error)
{
    g_autofree char *above = path_parent(path);
    g_auto(Fd) parent = *path ? enter(run, above, S_IXUSR, error) : -1;

    if (*path && parent < 0)
        return -1;
    int fd = plain_open_folder(*path ? parent : run->batch->root, path_name(path), error);
    if (fd >= 0 && !unlock(run, fd, path, needed, error)) {
        fd_close(fd);
        return -1;
    }
    return fd;
}

static gboolean make_folder(struct run *run, struct plain_change *change, GError **error)
{
    g_autofree char *above = path_parent(change->path);
    g_auto(Fd) parent = enter(run, above, S_IRWXU, error);

    if (parent < 0 ||
        (change->expected.mode && !plain_change_remove(change, parent, run->batch->force, error)))
        return FALSE;
    if (mkdirat(parent, path_name(change->path), S_IRWXU) == 0)
        return TRUE;
    return errno == EEXIST ? plain_change_stale(error) : failure_errno(error, "cannot be made");
}

/* The mode and mtime are set on leaving, after everything inside is done. */
static gboolean put_folder(struct run *run, struct plain_change *change, GError **error)
{
    gboolean exists = S_ISDIR(change->expected.mode);

    if (!exists && !make_folder(run, change, error))
        return FALSE;
    g_auto(Fd) fd = enter(run, change->path, S_IRWXU, error);
    if (fd < 0)
        return FALSE;
    struct visit *visit = g_tree_lookup(run->visits, change->path);
    if (exists && visit->mode != change->expected.mode)
        return plain_change_stale(error);
    *visit = (struct visit){change->mode, change->mtime, TRUE, change};
    return TRUE;
}

static gboolean apply(struct run *run, struct plain_change *change, GError **error)
{
    if (g_atomic_int_get(run->batch->cancelled))
        return failure(error, ECANCELED, "was not copied in time");
    if (S_ISDIR(change->mode))
        return put_folder(run, change, error);

    g_autofree char *above = path_parent(change->path);
    g_auto(Fd) parent = enter(run, above, S_IRWXU, error);
    if (parent < 0)
        return FALSE;
    if (change->mode)
        return plain_change_put(change, parent, run->batch->force, error);
    if (!plain_change_remove(change, parent, run->batch->force, error))
        return FALSE;
    g_tree_remove(run->visits, change->path);
    return TRUE;
}

/* Fails the changes of and in a folder that could not be made durable. */
static void fail_folder(struct run *run, const char *path, const GError *error)
{
    for (guint i = 0; i < run->batch->changes->len; i++) {
        struct plain_change *change = run->batch->changes->pdata[i];
        g_autofree char *above = path_parent(change->path);

        if (!change->error && (g_str_equal(change->path, path) || g_str_equal(above, path)))
            change->error = g_error_copy(error);
    }
}

static gboolean restore(int root, const char *path, const struct visit *visit, GError **error)
{
    g_auto(Fd) pin = plain_open_folder(root, path, error);
    struct timespec times[2];
    struct plain_stat stat;

    if (pin < 0 || !plain_stat(pin, "", &stat, error))
        return FALSE;
    g_auto(Fd) fd = openat(pin, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    plain_times(visit->mtime, times);
    /* EPERM: only its owner may date a folder. EINVAL: some filesystems cannot sync one. */
    if (fd < 0 || (stat.mode != visit->mode && fchmod(fd, visit->mode & ALLPERMS) != 0) ||
        (stat.mtime != visit->mtime && futimens(fd, times) != 0 && errno != EPERM) ||
        (fsync(fd) != 0 && errno != EINVAL))
        return failure_errno(error, "cannot be made durable");
    return !visit->change || plain_stat(fd, "", &visit->change->result, error);
}

static gboolean leave(gpointer path, gpointer value, gpointer data)
{
    const struct visit *visit = value;
    struct run *run = data;
    g_autoptr(GError) error = NULL;

    if (visit->changed && !restore(run->batch->root, path, visit, &error))
        fail_folder(run, path, error);
    return FALSE;
}

/* Applies the removals, or the rest, and leaves every folder synced. */
static void apply_all(const struct plain_batch *batch, gboolean removals)
{
    struct run run = {batch, g_tree_new_full(compare_descending, NULL, g_free, g_free)};

    for (guint i = 0; i < batch->changes->len; i++) {
        struct plain_change *change = batch->changes->pdata[i];

        if ((change->mode == 0) != removals || change->error || apply(&run, change, &change->error))
            continue;
        if (g_error_matches(change->error, BATON_ERROR, ENOENT))
            change->error->code = ESTALE; /* a folder above it has gone */
    }
    g_tree_foreach(run.visits, leave, &run);
    g_tree_unref(run.visits);
}

void plain_batch_apply(const struct plain_batch *batch)
{
    int trouble = 0;

    apply_all(batch, FALSE);
    for (guint i = 0; i < batch->changes->len; i++) {
        struct plain_change *change = batch->changes->pdata[i];

        if (plain_is_disk_trouble(change->error))
            trouble = change->error->code;
        if (trouble && !change->mode && !change->error)
            error_set(&change->error, trouble, "is kept until newer files can be written");
    }
    apply_all(batch, TRUE);
}
