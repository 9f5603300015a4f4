/*
 * The search for the place of a path, which keeps out of our own mounts.
 *
 * A terrain is made on the loop and never changes, so a worker can hold one for as long as it
 * hangs.
 */
#pragma once

#include "fs/caller/project_cache.h"

/* Reference-counted. */
struct terrain {
    char *home;
    GPtrArray *mounts; /* real paths */
    struct places *places;
};

/* `mounts` may be NULL. */
struct terrain *terrain_new(const char *home, const char *const *mounts, struct places *places);
struct terrain *terrain_ref(struct terrain *terrain);
void terrain_unref(struct terrain *terrain);

/* By its spelling alone. `folder` may be NULL. */
gboolean terrain_may_have_project(const struct terrain *terrain, const char *folder);

/* Can block. `path` is absolute. `in_mount` is optional. */
struct place *terrain_survey(const struct terrain *terrain, const char *path, gboolean *in_mount);
