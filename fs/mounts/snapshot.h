/* Every folder as it is at one moment, mounted or not: a scratch engine that has settled. */
#pragma once

#include "fs/mounts/engine.h"

/* Runs the event loop until then. Nothing changes in it afterwards unless the loop runs again. */
struct engine *snapshot_open(struct settings *settings, GError **error);

typedef struct engine Snapshot;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, engine_close)
