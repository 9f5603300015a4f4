/*
 * Memory folders that were synced and are no longer on the disk. Sync neither makes them again nor
 * sends the loss of their files, until the user decides. removed_folders_new(), and then
 * removed_folders_look() on a worker.
 */
#pragma once

#include "fs/sync/selection.h"

/* An array that owns the struct db_shared_folder of each that is not served, and so may be gone. */
GPtrArray *removed_folders_new(const struct sync_state *state, GError **error);

/* Leaves only those that are. */
void removed_folders_look(GPtrArray *gone);

/* `path` may be NULL. */
gboolean removed_folders_has(GPtrArray *gone, const char *path);

/*
 * As selection_shares(), and with a share for each that is gone, unless another clone's folder has
 * taken its place. Nothing waits any longer in a folder that is known not to be shared.
 */
GPtrArray *removed_folders_list_shares(const struct sync_state *state, GPtrArray *gone,
                                       GError **error);
