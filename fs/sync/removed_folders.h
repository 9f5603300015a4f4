/*
 * Memory folders that were synced and are no longer on the disk. Sync neither makes them again nor
 * sends the loss of their files, until the user decides. sync_gone_new(), and then
 * sync_gone_look() on a worker.
 */
#pragma once

#include "fs/sync/selection.h"

/* An array that owns the struct db_shared_folder of each that is not served, and so may be gone. */
GPtrArray *sync_gone_new(const struct sync_state *site, GError **error);

/* Leaves only those that are. */
void sync_gone_look(GPtrArray *gone);

/* `path` may be NULL. */
gboolean sync_gone_has(GPtrArray *gone, const char *path);

/*
 * As share_list(), and with a share for each that is gone, unless another clone's folder has taken
 * its place. Nothing waits any longer in a folder that is known not to be shared.
 */
GPtrArray *sync_gone_list_shares(const struct sync_state *site, GPtrArray *gone, GError **error);
