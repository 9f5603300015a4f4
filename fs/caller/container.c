#include "fs/caller/container.h"

#include "store/os/namespace.h"

struct checkout *container_find_checkout(const struct project_finder *project_finder, pid_t pid,
                                         const char *folder, const char *ours)
{
    if (ours && !project_finder_may_have_project(project_finder, ours))
        return NULL;

    struct checkout *checkout = ours ? project_finder_find(project_finder, ours, NULL) : NULL;
    if (checkout || g_strcmp0(ours, folder) == 0)
        return checkout;

    /* Also for a volume, which has a path here that only root may enter. */
    g_autofree char *root = namespace_root(pid);
    return checkout_find_beyond(root, folder);
}
