/*
 * A handoff's state, and the changes of it that a person can ask for.
 *
 *   pending   X.md        waits for a reader
 *   taken     X_done.md   a session has read it; entry->taker and entry->taken say which and when
 *   closed    X_done.md   its work was continued, or somebody said that it is done
 *
 * Each call is one in the handoffs folder. Changes run in the caller's transaction, and leave
 * `handoff` as it then is, under its new path. What a session was given is in store/db/delivery.h.
 */
#pragma once

#include "fs/core/rules.h"

enum handoff_state {
    HANDOFF_PENDING,
    HANDOFF_TAKEN,
    HANDOFF_CLOSED,
};

static inline enum handoff_state state_of_handoff(const struct db_entry *handoff)
{
    return handoff->role == ROLE_PENDING ? HANDOFF_PENDING
           : handoff->held               ? HANDOFF_TAKEN
                                         : HANDOFF_CLOSED;
}

/* For people: who took it last, as sessions_name() has it, or "someone". */
char *state_taker_name(const struct tree_call *call, const struct db_entry *handoff,
                       GError **error);

/* The name that taking or closing gives the pending handoff at `path`. */
char *state_consumed_name(const struct tree_call *call, const char *path, GError **error);

/* Each changes nothing if it is in that state already. Reopening forgets who has taken it. */
gboolean state_close(const struct tree_call *call, struct db_entry *handoff, GError **error);
gboolean state_reopen(const struct tree_call *call, struct db_entry *handoff, GError **error);
