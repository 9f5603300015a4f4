/*
 * Keeps a scan current: runs it on a worker, one at a time, and again whenever the kernel says
 * that its result may have changed. While nothing changes, nothing runs.
 */
#pragma once

#include "fs/mounts/find_folders.h"

struct watch_folders;

/* Called on the event loop. */
struct watch_folders_hooks {
    /* Before a scan: what it starts from, which is released for it. */
    struct scan_known (*before_scan)(gpointer data);
    /* After it: the result is watch_folders_latest(). */
    void (*scanned)(gpointer data);
    /* An agent has written its session file. */
    void (*session_changed)(pid_t pid, gpointer data);
    gpointer data;
};

/* Unless `watching`, it scans only when asked. */
struct watch_folders *watch_folders_new(struct settings *settings, gboolean watching,
                                        const struct watch_folders_hooks *hooks);

/* A scan under way is dropped safely. */
void watch_folders_free(struct watch_folders *watcher);

void watch_folders_scan_soon(struct watch_folders *watcher);

/* Sees that a scan starts at `time` or before. */
void watch_folders_scan_by(struct watch_folders *watcher, gint64 time);

/* Starts no more scans, and drops the one under way. */
void watch_folders_stop(struct watch_folders *watcher);

/* Whether a scan is under way or about to be. */
gboolean watch_folders_is_busy(const struct watch_folders *watcher);

/* Borrowed until the next scan ends. NULL before the first has. */
const struct scan *watch_folders_latest(const struct watch_folders *watcher);
