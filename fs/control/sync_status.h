/* What `batonfs status` and `batonfs sync` tell of sync. */
#pragma once

#include "fs/control/wire.h"
#include "fs/mounts/engine.h"

/* The remote, the machines and the files that stay here. JSON's null while sync is off. */
json_t *sync_status(struct engine *engine);

/* Of that, an array of the sentences for "Needs you". */
json_t *sync_status_needs(const json_t *sync);
