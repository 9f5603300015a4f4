/* Answers to the questions in handoffs, on their way from a person to the next session. */
#pragma once

#include "fs/handoffs/recent.h"

/* The project's struct answer that stand: not replaced, asked for again or stale. Newest first. */
GPtrArray *questions_answers(const struct recent *recent, GError **error);

/*
 * Adds the text of each answer that the caller is to be told to `entries`, and its key to `keys`.
 */
gboolean questions_tell(const struct tree_call *call, GPtrArray *entries, GPtrArray *keys,
                        GError **error);

/* The caller has been served those with these keys, and no other session will be. */
gboolean questions_mark_told(const struct tree_call *call, GPtrArray *keys, GError **error);
