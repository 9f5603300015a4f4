/*
 * Keeping one machine's accident from the others. Setbacks that follow one another are judged
 * together, in whichever folders they are. If they weigh too much, their files wait, whatever is
 * written to them later, until they are as the remote has them or the user decides.
 */
#pragma once

#include "fs/sync/selection.h"

/* Setbacks that were let through, and that later ones may turn out to belong to. */
struct sync_tally {
    gint64 start, end;
    guint weight;
};

struct sync_judgement {
    struct sync_tally tally; /* once what does not wait has been sent */
    gboolean is_deleting;    /* a file has just been deleted, and more may follow */
};

/* In your transaction: brings store/db/waiting.h up to date. `since` is as for selection_compare().
 */
gboolean accidents_judge(const struct sync_state *state, GPtrArray *shares, gint64 since,
                         struct sync_judgement *judgement, gint64 now, GError **error);
