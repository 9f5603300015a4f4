/*
 * Hearing of changes in a folder and those below it.
 *
 * A user gets 128 inotify descriptors by default, fewer than there can be mounts, so all watches of
 * the process share one. Only plain_watch_add() may be called away from the event loop.
 */
#pragma once

#include "store/base/error.h"

struct plain_watch;

/*
 * Anything at or below `path` may have changed if `deep`, else only that folder's mode or mtime.
 * When events were lost, that is said of the root. It must not call the functions below.
 */
typedef void (*plain_watch_func)(const char *path, gboolean deep, gpointer data);

struct plain_watch *plain_watch_new(plain_watch_func changed, gpointer data);
void plain_watch_free(struct plain_watch *watch);

/* Watches the names in the folder `fd`, which is at `path`. Do so before listing them. */
gboolean plain_watch_add(struct plain_watch *watch, int fd, const char *path, GError **error);

/* Reports now, to every watch, what the event loop would report later. Does not block. */
void plain_watch_poll(void);
