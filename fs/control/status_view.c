#include "fs/control/status_view.h"

#include <sys/stat.h>

#include "store/os/mountinfo.h"

#define OTHER_NAMESPACE                                                                           \
    "The server's mounts do not all reach this mount namespace (a container or a sandbox), so "   \
    "here the folders are plain, dead or missing. Start it again after `batonfs mount`, or bind " \
    "them with rslave propagation. If it is the server that is in one, run `batonfs unmount`, "   \
    "then `batonfs mount`"

#define OTHER_GROUP                                                                               \
    "The mounts refuse this process, whose primary group is not the server's, as after `newgrp` " \
    "or `sg`. Leave that shell; or if the server was started in it, run `batonfs unmount`, then " \
    "`batonfs mount`"

/* By device, since the path may be another, and the mount at the same path an earlier server's. */
static const char *find_visible(GPtrArray *mounts, const char *device)
{
    for (guint i = 0; i < mounts->len; i++) {
        const struct mountinfo *mount = mounts->pdata[i];

        if (g_str_equal(mount->device, device) && mountinfo_covering(mounts, mount->path) == mount)
            return mount->path;
    }
    return NULL;
}

/* The kernel admits to a FUSE mount only the user and the group that made it. */
static gboolean refuses_us(const char *path)
{
    struct stat info;

    return stat(path, &info) != 0 && errno == EACCES;
}

void status_view_from_here(json_t *status)
{
    g_autoptr(GPtrArray) mounts = mountinfo_read();
    gboolean has_knocked = FALSE, is_refused = FALSE, misses_any = FALSE;
    json_t *folder;
    size_t i;

    json_array_foreach (json_object_get(status, "folders"), i, folder) {
        const char *device = wire_get_text(folder, "_device");
        const char *path = *device ? find_visible(mounts, device) : NULL;

        if (path && !has_knocked) {
            is_refused = refuses_us(path);
            has_knocked = TRUE;
        }
        if (*device && (!path || is_refused)) {
            json_object_set_new(folder, "mounted", json_false());
            misses_any = TRUE;
        }
    }
    if (!misses_any)
        return;

    g_autoptr(json_t) why = json_string(is_refused ? OTHER_GROUP : OTHER_NAMESPACE);
    json_array_insert(json_object_get(status, "needs_you"), 0, why);
    json_object_set(status, "_out_of_reach", why);
}
