/* draft.md: a handoff of seven sections, with what is already known filled in. */
#pragma once

#include "store/git/commits.h"
#include "store/git/checkout.h"
#include "store/git/uncommitted.h"
#include "fs/handoffs/format/outline.h"

struct handoff_draft {
    const struct place *place; /* or NULL */
    gint64 now;
    const struct commits *commits; /* the session's; NULL if unknown */
    const struct work *work;       /* NULL if unknown */
    GPtrArray *consumed;           /* struct digest, of what the session has taken */
    GPtrArray *answers;            /* struct answer, newest first */
};

GBytes *handoff_draft_render(const struct handoff_draft *draft);
