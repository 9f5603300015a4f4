/*
 * Removing a file's past for good. Call tree_forget(), wait until the plain copy is complete, whose
 * records hold the old bytes until then, and call tree_scrub().
 */
#pragma once

#include "fs/tree/tree.h"

struct tree_forgetting {
    char *path;     /* the file's, which may have been renamed; the caller frees it */
    gboolean found; /* the store had something of it */
    guint versions;
    gint64 shared, shared_time; /* how many versions a sync remote has had, and when the last */
};

/*
 * Also takes its versions under former names, and the copies that editors made and deleted. With
 * `all` the file goes too. With `dry_run`, only tells what would be forgotten.
 */
gboolean tree_forget(const struct tree_call *call, const char *path, gboolean all, gboolean dry_run,
                     struct tree_forgetting *result, GError **error);

/* Rewrites the store, so that no byte of it or of its log holds what no record refers to. */
gboolean tree_scrub(struct tree *tree, GError **error);
