/* The steps of `batonfs unmount`: of the folder at "path", or of all. */
#pragma once

#include "fs/control/request.h"

gboolean control_unmount_prepare(struct action_call *call, GError **error);
gboolean control_unmount_run(struct action_call *call, GError **error);
gboolean control_unmount_conclude(struct action_call *call, GError **error);
