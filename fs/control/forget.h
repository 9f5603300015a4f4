/* The steps of `batonfs forget`. With "dry_run", the request only tells what would be forgotten. */
#pragma once

#include "fs/control/request.h"

gboolean control_forget_prepare(struct action_call *call, GError **error);
gboolean control_forget_run(struct action_call *call, GError **error);
gboolean control_forget_conclude(struct action_call *call, GError **error);
