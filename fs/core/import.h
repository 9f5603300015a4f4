/*
 * Changes that did not come through the mount.
 *
 * Inside a transaction of your own, pass each change to tree_import(): what exists in path order,
 * then deletions, deepest first. After the last change of a scan, which may take several
 * transactions, call tree_import_finish(). The tree may keep a change under another name, or merge
 * it; the entries then differ from the disk, and the plain copy catches up as after any write.
 */
#pragma once

#include "fs/core/tree.h"

struct tree_import {
    const char *path;
    guint32 mode;    /* with the S_IF* bits; 0 if deleted. A folder with files in it stays. */
    GBytes *content; /* a file's bytes or a link's target; NULL for a folder */
    gint64 mtime;
    GBytes *base; /* what it had when last copied, or NULL; equal if only attributes changed */
    GHashTable *provenance; /* as tree_author_attrs() gave it, or NULL */
};

gboolean tree_import(struct tree_folder *folder, const struct tree_import *change, gint64 now,
                     GError **error);
gboolean tree_import_finish(struct tree_folder *folder, gint64 now, GError **error);

/* Who wrote the file, as short names and their values, for a rebuild. May be empty. */
GHashTable *tree_author_attrs(struct tree_folder *folder, const char *path, GError **error);
