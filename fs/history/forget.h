/*
 * Removing the past of files for good. Repeat history_forget(), wait until the plain copy is
 * complete, whose records hold the old bytes until then, and call history_scrub().
 */
#pragma once

#include "fs/core/tree.h"

enum history_forget_flags {
    FORGET_FILES = 1 << 0,   /* the files go too */
    FORGET_DRY_RUN = 1 << 1, /* only tells what would be forgotten */
    FORGET_NO_COPY = 1 << 2, /* the folder is not served, so its plain copy cannot be waited for */
};

/* Each history_forget() adds to it. */
struct history_forgetting {
    char *path;     /* the file's, which may have been renamed */
    gboolean found; /* the store had something of it */
    gboolean is_folder, is_checkpoint;
    guint files, versions, checkpoints;
    gint64 shared, shared_time; /* how many versions a sync remote has had, and when the last */

    /* Where it stands within one folder. */
    GPtrArray *left;                   /* paths, the next one last; NULL before it has begun */
    GHashTable *seen_paths, *seen_ids; /* a dry run meets them again after each rollback */
};

void history_forgetting_clear(struct history_forgetting *result);

/*
 * Takes the versions at and below `path`, those under former names, and the copies that editors
 * made and deleted. A view of a checkpoint stands for all the checkpoints of the caller's checkout.
 * When all the files of a whole folder go, so do the checkpoints of the projects that it is for.
 * Each call does a slice, and says whether that was the last.
 */
gboolean history_forget(const struct tree_call *call, const char *path,
                        enum history_forget_flags flags, struct history_forgetting *result,
                        gboolean *complete, GError **error);

/* Rewrites the store, so that no byte of it or of its log holds what no record refers to. */
void history_scrub(struct tree *tree, tree_ended_func *ended, gpointer data);
