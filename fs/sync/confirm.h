/* What the user decides about changes that wait. The next round carries it out. */
#pragma once

#include "fs/sync/selection.h"

enum sync_decision {
    DECISION_CONFIRM,    /* send the changes */
    DECISION_BRING_BACK, /* take what the remote has, and keep what was written since */
};

/*
 * In your transaction, for the files that wait at or below the real path `root`, or for all if that
 * is NULL. ENOENT if there are none.
 */
gboolean confirm_record(const struct sync_state *state, const char *root,
                        enum sync_decision decision, GError **error);
