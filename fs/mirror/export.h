/* Writing a folder of the tree out whole, as its plain copy would have it. Blocks. */
#pragma once

#include "fs/core/tree.h"

/*
 * `target` is an empty folder. `*files` is increased, atomically, as files and links reach the
 * disk. The tree must not change meanwhile.
 */
gboolean mirror_export_write(struct db *db, struct tree_folder *folder, const char *target,
                             gint *files, GError **error);
