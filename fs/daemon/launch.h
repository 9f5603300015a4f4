/* From `batonfs mount` to a running supervisor. The caller has started no thread. */
#pragma once

#include "fs/config/settings.h"

/* Makes the data and handoffs folders. */
gboolean launch_make_folders(const struct settings *settings, GError **error);

/* The same, after checking what can be checked without the lock. */
gboolean launch_prepare(const struct settings *settings, GError **error);

/* Under the lock: clears dead mounts and checks the store. Returns the control socket, or -1. */
int launch_claim(const struct settings *settings, GError **error);

/* Leaves a supervisor running in the background, with its own copies of the two descriptors. */
gboolean launch_daemon(struct settings *settings, int lock, int listener, GError **error);

/* Forks a process that is not the caller's child. Returns as fork(2) does, but 1 for its pid. */
int launch_fork_orphan(GError **error);
