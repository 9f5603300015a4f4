/*
 * Keeps one folder of the tree and its plain copy alike, in both directions.
 *
 * A mirror opens the folder before it is mounted over, watches it, adopts what it holds, and from
 * then on copies commits out and takes outside changes in. It runs on the event loop, and reads
 * and writes the disk on a worker.
 */
#pragma once

#include "fs/core/tree.h"

struct mirror;

enum mirror_mode {
    MIRROR_BOTH_WAYS,
    MIRROR_DRY_RUN, /* takes changes in and never writes to the folder */
};

/* `fd` is the folder, open for reading; the mirror takes it over. `path` is for messages. */
struct mirror *mirror_new(struct db *db, struct tree_folder *folder, int fd, const char *path,
                          enum mirror_mode mode, GError **error);

/* Only while no mirror_flush() is outstanding. Work under way on a worker is dropped safely. */
void mirror_free(struct mirror *mirror);

/* Says that there is something to copy. It only sets a timer, so db_watch() may call it. */
void mirror_notify(struct mirror *mirror);

/* Called on the event loop, and may free the mirror. `error` is borrowed; NULL is success. */
typedef void (*mirror_func)(const GError *error, gpointer data);

enum mirror_goal {
    MIRROR_ADOPTED,  /* a whole scan is in the tree; fails on a folder that cannot be adopted
                        whole. Then one attempt to copy, whose failure is none. */
    MIRROR_TAKEN_IN, /* so is every outside change that the watch knows of by now */
    MIRROR_COPIED,   /* and nothing is left to copy */
    MIRROR_COMPLETE, /* even what was delayed, or is open for writing outside the mount */
};

/* Calls `done` once, later, when the goal is reached or cannot be. Several may be outstanding. */
void mirror_flush(struct mirror *mirror, enum mirror_goal goal, mirror_func done, gpointer data);

/* Whether outside changes are known that the tree does not have yet. Does not block. */
gboolean mirror_has_news(struct mirror *mirror);

gboolean mirror_is_up_to_date(const struct mirror *mirror);

/* Adds how many outside changes the scan under way has taken in, and how many it has found. */
void mirror_add_progress(const struct mirror *mirror, guint *taken, guint *found);

/*
 * Why the last attempt to copy or take in failed, or NULL. It is tried again by itself. Giving way
 * to an outside writer counts only once that has lasted.
 */
const char *mirror_problem(const struct mirror *mirror);

/* Has a file copied again whose provenance has changed, though its bytes have not. */
gboolean mirror_relabel(struct mirror *mirror, const char *path, GError **error);

/* The plain folder, through which another process can look beneath the mount. Borrowed. */
int mirror_descriptor(const struct mirror *mirror);

/* Where the folder is now, since one above it can be renamed. NULL if it was deleted. */
char *mirror_current_path(const struct mirror *mirror);
