/*
 * Keeps agents from hanging on a mount. It forks the server, kills it if it hangs, clears its
 * mounts when it dies, and starts it again. It has no threads and no event loop, and never touches
 * a mount.
 *
 * It never gives up. Between servers that keep failing it pauses, with complete plain folders and
 * without the lock, so that commands work as if nothing ran. `batonfs mount` and `batonfs unmount`
 * then dismiss it, by replacing or removing the control socket.
 */
#pragma once

#include "fs/config/settings.h"

/*
 * Takes the store's lock and the control socket. Runs until the server has been stopped, and
 * returns whether it ended well. The caller has started no thread.
 */
gboolean supervisor_run(struct settings *settings, int lock, int listener);
