/* The JSON that Claude Code gives a hook, and what it expects the hook to print. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "fs/agents/hook_event.h"

/*
 * Keeps only what matters of the payload; FALSE if nothing does. The caller clears the event
 * in either case. Its path and its text may be NULL, and the path is not yet a real one.
 */
gboolean claude_hooks_read(const json_t *payload, struct hook_event *event);

/* What the hook is to print, given the server's reply to an event of this kind. May be empty. */
char *claude_hooks_output(enum hook_kind kind, const char *for_model, const char *for_person);
