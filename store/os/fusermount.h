/* fusermount3, through which an ordinary user mounts and unmounts. */
#pragma once

#include "store/base/error.h"

/* Whether this machine lets the user mount. If not, the message and `*mend` (optional) say how. */
gboolean fusermount_check(const char **mend, GError **error);

/* Starts a lazy unmount. Returns the child, which the caller must reap, or 0. */
GPid fusermount_start_unmount(const char *path, GError **error);

/* Unmounts everything with this source, and waits. Only for mounts that no server answers. */
gboolean fusermount_clear(const char *source, GError **error);

/*
 * The same for a new holder of the lock. A server whose data folder was deleted may still answer
 * for them, and is first given time to notice that and leave.
 */
gboolean fusermount_reclaim(const char *source, GError **error);
