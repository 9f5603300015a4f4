/*
 * A handoff's state, and the steps that change it. take.h and ending.h say when.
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
#include "store/db/taking.h"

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

/* Reopens it, and remembers the sessions that have given it back. */
gboolean state_give_back(const struct tree_call *call, struct db_entry *handoff, GError **error);

/* Saves `taking` as of now. A script's closes the handoff at once. */
gboolean state_take(const struct tree_call *call, struct db_entry *handoff,
                    struct db_taking *taking, GError **error);

/* The caller stands for another machine, which alone can give it back. */
gboolean state_take_elsewhere(const struct tree_call *call, struct db_entry *handoff,
                              GError **error);

/* For any rename: whoever closes a handoff by one is its taker, and a rename back forgets all. */
gboolean state_note_rename(const struct tree_call *call, struct db_entry *entry,
                           enum entry_role was, GError **error);
