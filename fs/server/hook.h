/* The server's side of `batonfs hook`. */
#pragma once

#include "fs/server/actions.h"
#include "fs/server/hook_payload.h"

/* The reply has the "text" that tree_hook() gave. */
gboolean hook_run(struct action_call *call, GError **error);
