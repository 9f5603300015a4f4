/* Takes what an agent's client tells through `batonfs hook` to the features, and gathers their
 * reply. */
#pragma once

#include "fs/agents/hook_event.h"
#include "fs/core/tree.h"

/* `reply` is borrowed. */
typedef void (*hook_func)(const struct hook_reply *reply, gpointer data);

/* Calls `done` once, now or later. `event` must last until then. Logs its failures. */
void tree_hook(struct tree *tree, const struct caller *caller, const struct hook_event *event,
               gint64 now, hook_func done, gpointer data);
