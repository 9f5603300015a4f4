/* What `status` and `sync` tell of the sync. `sync` is a reply's member of that name. */
#pragma once

#include "tools/cli/command.h"

/* Nothing while it is off. */
void sync_state_print(const json_t *sync);

json_t *sync_state_as_json(const json_t *sync);
