/*
 * The standing decisions of one project, as latest.md lists them. Gathering them reads hundreds of
 * handoffs, so the tree keeps those of the project that was last at work, and upkeep renews them
 * before its next session starts.
 */
#pragma once

#include "fs/core/rules.h"

struct standing_decision {
    char *line;
    gint64 handoff; /* the entry that it was found in, or 0 */
    gint64 time;
};

/* An array of struct standing_decision, borrowed until the next call of any of these. */
const GArray *decision_cache_get(const struct tree_call *call, GError **error);

/* The caller has left a handoff, so its project is the likeliest to be asked about next. */
void decision_cache_expect(const struct tree_call *call);

gboolean decision_cache_renew(struct tree *tree, gint64 now, GError **error);
