/* Deciding whose work a finding is, the copy's or an outside writer's, and taking in the latter. */
#pragma once

#include "fs/mirror/disk_diff.h"

/* Inside a transaction. What the disk holds becomes the copied state. */
gboolean take_in_finding(struct mirror_state *mirror, const struct finding *finding,
                         GError **error);

/* For what stays on the disk and out of the tree: brings back deleted folders that hold it. */
gboolean take_in_keep_parents(struct mirror_state *mirror, const char *path, GError **error);
