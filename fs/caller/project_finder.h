/*
 * The search for the checkout of a path, which keeps out of our own mounts.
 *
 * A finder is made on the loop and never changes, so a worker can hold one for as long as it
 * hangs.
 */
#pragma once

#include "fs/caller/project_cache.h"

/* Reference-counted. */
struct project_finder {
    char *home;
    GPtrArray *mounts; /* real paths */
    struct project_cache *cache;
};

/* `mounts` may be NULL. */
struct project_finder *project_finder_new(const char *home, const char *const *mounts,
                                          struct project_cache *cache);
struct project_finder *project_finder_ref(struct project_finder *project_finder);
void project_finder_unref(struct project_finder *project_finder);

/* By its spelling alone. `folder` may be NULL. */
gboolean project_finder_may_have_project(const struct project_finder *project_finder,
                                         const char *folder);

/* Can block. `path` is absolute. `in_mount` is optional. */
struct checkout *project_finder_find(const struct project_finder *project_finder, const char *path,
                                     gboolean *in_mount);
