/* The steps of `batonfs unmount`: of the folder at "path", or of all. */
#pragma once

#include "fs/control/actions.h"

gboolean unmounting_prepare(struct action_call *call, GError **error);
gboolean unmounting_run(struct action_call *call, GError **error);
gboolean unmounting_conclude(struct action_call *call, GError **error);
