/* Projects' own memory folders for subagents, which are not mounted unasked, and so not paged. */
#pragma once

#include "fs/config/settings.h"
#include "fs/control/wire.h"

/*
 * An array that owns a sentence for each such folder whose index is over budget, with the setting
 * that adds it. `status` is the reply to that request.
 */
GPtrArray *agent_budgets_advise(struct settings *settings, const json_t *status);
