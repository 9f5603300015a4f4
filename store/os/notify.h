/* The kernel's notices of what happens to files. A failure gives -1, and leaves errno set. */
#pragma once

#include <glib.h>

enum notify_kind {
    /* Of the watched file, or of a name in the watched folder. */
    NOTIFY_MADE = 1 << 0,
    NOTIFY_DELETED = 1 << 1,
    NOTIFY_MOVED_IN = 1 << 2,
    NOTIFY_MOVED_OUT = 1 << 3,
    NOTIFY_CHANGED = 1 << 4, /* its bytes, mode or times */
    NOTIFY_OPENED = 1 << 5,
    NOTIFY_SAVED = 1 << 6,  /* closed by a writer */
    NOTIFY_CLOSED = 1 << 7, /* closed by a reader */
    NOTIFY_GONE = 1 << 8,   /* what is watched was itself moved or deleted */

    /* These come unasked. */
    NOTIFY_OF_FOLDER = 1 << 9,
    NOTIFY_WATCH_ENDED = 1 << 10,
    NOTIFY_LOST = 1 << 11, /* there were too many, and some were dropped */
};

#define NOTIFY_NAMES (NOTIFY_MADE | NOTIFY_DELETED | NOTIFY_MOVED_IN | NOTIFY_MOVED_OUT)

struct notice {
    int watch;
    guint kinds;
    const char *name; /* "" for what is watched itself */
};

/* A descriptor that can be read while there are notices. A user gets 128 by default. */
int notify_open(void);

/* Returns the watch. A file has one, and its kinds add up. With NOTIFY_NAMES, only a folder. */
int notify_watch(int fd, const char *path, guint kinds);
void notify_unwatch(int fd, int watch);

/* Passes on one batch of notices, without blocking. Returns whether there were any. */
gboolean notify_read(int fd, void (*heard)(const struct notice *notice, gpointer data),
                     gpointer data);

/* Why notify_open() or notify_watch() failed with this code, with the limit to raise if any. */
const char *notify_explain(int code);
