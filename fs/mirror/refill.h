/*
 * A backup that keeps to one filesystem has the store, and an empty folder for each mount. What
 * such a folder lacks was not deleted, and is copied to it again.
 */
#pragma once

#include "fs/mirror/disk_diff.h"

/*
 * For the first scan of a folder, as disk_diff_run() took `known` and gave `findings`. If the
 * folder is to be refilled, forgets what was copied to it, so that no absence is taken for a
 * deletion.
 */
gboolean refill_if_emptied(struct mirror_state *mirror, GHashTable *known, GPtrArray *findings,
                           GError **error);
