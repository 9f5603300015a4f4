#include "fs/control/permission.h"

#include "store/os/mountinfo.h"
#include "store/os/process.h"

struct peer_mounts {
    GPtrArray *theirs, *ours;
};

struct peer_mounts *peer_mounts_new(GPtrArray *theirs, GPtrArray *ours)
{
    return g_memdup2(&(struct peer_mounts){theirs, ours}, sizeof(struct peer_mounts));
}

struct peer_mounts *peer_mounts_read(pid_t pid)
{
    g_autoptr(GPtrArray) ours = mountinfo_read();
    /* Two readings of one list would differ by a mount that came or went between them. */
    GPtrArray *theirs =
        process_shares_our_mounts(pid) ? g_ptr_array_ref(ours) : mountinfo_read_of(pid);

    return theirs ? peer_mounts_new(theirs, g_steal_pointer(&ours)) : NULL;
}

void peer_mounts_free(struct peer_mounts *mounts)
{
    g_ptr_array_unref(mounts->theirs);
    g_ptr_array_unref(mounts->ours);
    g_free(mounts);
}

static enum permission allowed_by(const struct mountinfo *mount)
{
    return mount && mount->read_only ? PERMISSION_READ : PERMISSION_WRITE;
}

enum permission peer_mounts_allow(const struct peer_mounts *mounts, const char *path)
{
    const struct mountinfo *theirs = mountinfo_covering(mounts->theirs, path);

    /* In a chroot, the mount that holds the root is not listed. */
    if (!theirs)
        return mountinfo_covering(mounts->ours, path) ? PERMISSION_NONE : PERMISSION_WRITE;

    /* Any of ours will do: a sandbox that is older than the mount has the plain copy there. */
    g_autofree char *seen = mountinfo_locate(theirs, path);
    for (guint i = 0; i < mounts->ours->len; i++) {
        g_autofree char *real = mountinfo_locate(mounts->ours->pdata[i], path);

        if (g_strcmp0(real, seen) == 0)
            return allowed_by(theirs);
    }
    return PERMISSION_NONE;
}

enum permission peer_mounts_allow_us(const struct peer_mounts *mounts, const char *path)
{
    return allowed_by(mountinfo_covering(mounts->ours, path));
}

gboolean permission_check(const struct paths *paths, const char *path, enum permission has,
                          enum permission needs, GError **error)
{
    if (has >= needs)
        return TRUE;

    g_autofree char *shown = paths_show(paths, path);
    return failure(error, EACCES,
                   "this process cannot %s %s, so batonfs will not do so for it; run the command "
                   "outside the sandbox",
                   needs == PERMISSION_WRITE ? "write" : "read", shown);
}
