/*
 * One search for the place of a path, which keeps out of our own mounts.
 *
 * Make it on the loop and run it on a worker. It holds all that it needs, so it can outlive
 * whoever asked.
 */
#pragma once

#include "fs/caller/stalls.h"
#include "store/git/place.h"

struct survey {
    char *path, *home;
    GPtrArray *mounts;
    struct stall *stall;

    /* The results. */
    struct place *place;
    gboolean in_mount;
};

/* `path` is absolute. Takes a reference to `mounts`, an array of real paths that never changes. */
struct survey *survey_new(const char *path, const char *home, GPtrArray *mounts,
                          struct stall *stall);

/* Both take a struct survey. Running it leaves the stall. */
void survey_caller(gpointer data);
void survey_free(gpointer data);
