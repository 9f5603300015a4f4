/*
 * Keeps agents from hanging on a mount. It forks the server, kills it if it falls silent, clears
 * its mounts when it dies, and starts it again. It has no threads and no event loop, and never
 * touches a mount.
 */
#pragma once

#include "fs/config/settings.h"

/*
 * Runs until the server has been stopped or has failed too often, and returns whether it ended
 * well. The caller holds the store's lock, and has started no thread.
 */
gboolean supervisor_run(struct settings *settings, int listener);
