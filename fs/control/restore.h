/* The steps of `batonfs restore`: of a "path", or of all that a "session" did. */
#pragma once

#include "fs/control/request.h"

gboolean control_restore_prepare(struct action_call *call, GError **error);
gboolean control_restore_run(struct action_call *call, GError **error);
