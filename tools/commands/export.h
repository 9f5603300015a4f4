/* The two kinds of export. `target` is a real path, outside every folder that batonfs mounts. */
#pragma once

#include "fs/mounts/snapshot.h"
#include "tools/cli/command.h"

/* Each adds what it wrote to `told`, for --json, reports any failure, and returns the status. */
int export_copy(const struct invocation *invocation, struct engine *snapshot, const char *target,
                json_t *told);
int export_whole(const struct invocation *invocation, struct engine *snapshot, const char *target,
                 json_t *told);
