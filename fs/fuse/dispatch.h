/*
 * Reads the kernel's requests and passes each to libfuse once it can be served without waiting.
 *
 * Finding a caller, or what a path tells of its project, can take a worker, so a request is looked
 * at before libfuse sees it and, if need be, set aside as raw bytes. That keeps every handler a
 * plain synchronous function.
 */
#pragma once

#include "fs/fuse/mount_state.h"

/* Starts watching the mounted session, on the default main context. */
struct dispatch *dispatch_new(struct mount *mount);

/* Serves the requests that `must_wait` held back, from the event loop. */
void dispatch_resume(struct dispatch *dispatch);

/* Requests that were set aside are dropped; closing the connection fails them. */
void dispatch_free(struct dispatch *dispatch);
