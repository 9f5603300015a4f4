/* What `batonfs status` and `batonfs sync` tell of sync. */
#pragma once

#include "fs/control/wire.h"
#include "fs/mounts/engine.h"

/* The remote, the machines and the files that stay here. JSON's null while sync is off. */
json_t *sync_status(struct engine *engine);

/* Of that, an array of the sentences for "Needs you". */
json_t *sync_status_needs(const json_t *sync);

/*
 * Records the remotes that projects have gained. Returns the names of those that have notes and
 * still no remote, so that sync leaves them out. It looks at each such checkout, so it is for
 * commands and not for views.
 */
json_t *sync_status_check_remotes(struct engine *engine, struct caller *caller);
