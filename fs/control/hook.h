/* The server's side of `batonfs hook`. */
#pragma once

#include "fs/control/claude_hooks.h"
#include "fs/control/request.h"

/* The reply has the "text" that tree_hook() gave. */
gboolean hook_run(struct action_call *call, GError **error);
