/* The process that serves the mounts. The supervisor forks it and reads its exit status. */
#pragma once

#include "fs/mounts/engine.h"

/* Any other status is a crash. These keep clear of those that sanitizers and libraries use. */
enum server_status {
    SERVER_STOPPED = 0,
    SERVER_INCOMPLETE = 70, /* stopped, and some plain copy could not be completed */
    SERVER_FAILED = 71,     /* could not open the store */
    SERVER_DAMAGED = 72,    /* met damage in the store, or found it deleted */
};

/*
 * Serves until it is asked to stop, by a request or by SIGTERM, SIGINT or SIGHUP, which the caller
 * has blocked. Meanwhile the event loop writes to `heartbeat`, a pipe that does not block.
 */
enum server_status server_run(struct settings *settings, int listener, int heartbeat);

/* Mounts nothing, and completes the plain copies that an earlier server left behind. */
enum server_status server_complete_copies(struct settings *settings, int heartbeat);
