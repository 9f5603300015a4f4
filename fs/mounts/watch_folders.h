/*
 * Keeps a scan current: runs it on a worker, one at a time, and again whenever inotify says that
 * its result may have changed. While nothing changes, nothing runs.
 */
#pragma once

#include "fs/mounts/find_folders.h"

struct discovery;

/* Called on the event loop. */
struct discovery_hooks {
    /* Before a scan: its `open` argument, which the discovery frees. */
    char **(*list_open)(gpointer data);
    /* After it: the result is discovery_latest(). */
    void (*scanned)(gpointer data);
    /* An agent has written its session file. */
    void (*session_changed)(pid_t pid, gpointer data);
    gpointer data;
};

/* Unless `watching`, it scans only when asked. */
struct discovery *discovery_new(struct settings *settings, gboolean watching,
                                const struct discovery_hooks *hooks);

/* A scan under way is dropped safely. */
void discovery_free(struct discovery *discovery);

void discovery_scan_soon(struct discovery *discovery);

/* Sees that a scan starts at `time` or before. */
void discovery_scan_by(struct discovery *discovery, gint64 time);

/* Starts no more scans, and drops the one under way. */
void discovery_stop(struct discovery *discovery);

/* Whether a scan is under way or about to be. */
gboolean discovery_is_busy(const struct discovery *discovery);

/* Borrowed until the next scan ends. NULL before the first has. */
const struct scan *discovery_latest(const struct discovery *discovery);
