/* Listing what a folder holds, without reading it. See file.h for the conventions. */
#pragma once

#include "store/os/watch.h"
#include "store/plain/file.h"

/*
 * `obstacle`, borrowed, is why the thing cannot be stored or looked into. The mode may then be 0.
 */
typedef void (*plain_list_func)(const char *path, const struct plain_stat *stat,
                                const GError *obstacle, gpointer data);

struct plain_listing {
    int root;
    struct watch_tree *watch; /* optional; gains every folder that is looked into */
    gboolean sweep;           /* remove the temporary files that a crash left */
    plain_list_func found;
    gpointer data;
    GError *unwatched; /* set if a folder could not be watched; the caller frees it */
};

/* Reports `path` if it exists and, if `deep`, everything below it, in no particular order. */
void plain_list(struct plain_listing *listing, const char *path, gboolean deep);
