/*
 * Hearing of changes in a folder and those below it.
 *
 * There can be more mounts than notify_open() gives descriptors, so all watches of the process
 * share one. Only watch_tree_add() may be called away from the event loop.
 */
#pragma once

#include "store/base/error.h"

struct watch_tree;

/*
 * Anything at or below `path` may have changed if `deep`, else only that folder's mode or mtime.
 * When events were lost, that is said of the root. It must not call the functions below.
 */
typedef void (*watch_tree_func)(const char *path, gboolean deep, gpointer data);

struct watch_tree *watch_tree_new(watch_tree_func changed, gpointer data);
void watch_tree_free(struct watch_tree *watch);

/* Watches the names in the folder `fd`, which is at `path`. Do so before listing them. */
gboolean watch_tree_add(struct watch_tree *watch, int fd, const char *path, GError **error);

/* Reports now, to every watch, what the event loop would report later. Does not block. */
void watch_tree_poll(void);
