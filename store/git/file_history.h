/*
 * Every path that a worktree has or once had, by its last name. For this folder only.
 *
 * To learn that a name was never in a repository takes a walk through all its history. So that is
 * done once, and kept: later only the commits that HEAD has gained or lost are read, and the index
 * when it has changed. The reading has a thread of its own and begins with the newest commits, so
 * in a long history the first questions get a part of the answer, and later ones do not wait.
 *
 * Any thread may open it, ask, and close it. Meanwhile it is that thread's alone.
 */
#pragma once

#include "store/git/departures.h"

struct tracked_file {
    gboolean is_left_out; /* by a sparse checkout */
    char path[];
};

struct file_history;

/* `head` is the commit of the worktree at `root`. Waits until `deadline` at the most. */
struct file_history *file_history_open(const char *root, const char *head, gint64 deadline);
void file_history_close(struct file_history *history);

/* FALSE while it is being read, or if git has failed. */
gboolean file_history_is_whole(const struct file_history *history);

/*
 * The struct tracked_file, and the struct departure, of the paths with the same last name as
 * `path`. Borrowed, or NULL for none. A later departure has a higher `order`.
 */
const GPtrArray *file_history_tracked(const struct file_history *history, const char *path);
const GPtrArray *file_history_departures(const struct file_history *history, const char *path);

typedef struct file_history FileHistory;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileHistory, file_history_close)
