/* Which folders sync can share, and as which project's memory. */
#pragma once

#include "fs/core/project_folders.h"
#include "store/db/session.h"

/* The folders whose changes reach their plain copies. The array borrows them. */
GPtrArray *tree_served_folders(struct tree *tree);

/* Whether a process has the file open for writing. The notes are INDEX_NAME. */
gboolean tree_is_being_written(const struct tree_folder *folder, const char *path);

/* Of `checkouts`, one whose memory the folder is. NULL if none is known, or if several share it. */
const struct db_checkout *tree_find_owner(struct tree_folder *folder, GPtrArray *checkouts);

/* Has the memory folder of a checkout made and mounted. FALSE, and no call, if it is or is gone. */
gboolean tree_serve_memory(struct tree *tree, const struct db_checkout *checkout,
                           tree_ready_func done, gpointer data);
