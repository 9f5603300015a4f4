/*
 * Which handoff a session's user is asking for. Prompts are heard until one has been asked for:
 *
 *   a prompt names one more clearly than any other   that one, which is taken if it is not held
 *   the first prompt only says to go on              the task that the session holds, if only one
 *
 * What else the session holds came unasked, so work on its files does not close it (continued.h).
 */
#pragma once

#include "fs/handoffs/selection.h"

/* Borrowed from the selection, with its text loaded, or NULL. */
gboolean wishes_find_named(const struct tree_call *call, struct selection *selection,
                           const char *prompt, const struct open_handoff **named, GError **error);

/* A transaction. `to_take` is the id of the handoff that it names and the session lacks, or 0. */
gboolean wishes_hear(const struct tree_call *call, const char *prompt, gint64 *to_take,
                     GError **error);
