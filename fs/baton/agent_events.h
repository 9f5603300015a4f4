/* What an agent client tells through `batonfs hook`, and what it is told back. */
#pragma once

#include "fs/agents/hook_event.h"
#include "fs/core/tree.h"

/* `reply` is borrowed, and may be empty. */
typedef void (*hook_func)(const char *reply, gpointer data);

/* Calls `done` once, now or later. `event` must last until then. Logs its failure. */
void tree_hook(struct tree *tree, const struct caller *caller, const struct hook_event *event,
               gint64 now, hook_func done, gpointer data);
