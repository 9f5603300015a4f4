/* The steps of `batonfs restore`: of a "path", or of all that a "session" did. */
#pragma once

#include "fs/control/actions.h"

gboolean restoring_prepare(struct action_call *call, GError **error);
gboolean restoring_run(struct action_call *call, GError **error);
