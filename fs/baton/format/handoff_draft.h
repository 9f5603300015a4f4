/* draft.md: a handoff of seven sections, with what is already known filled in. */
#pragma once

#include "fs/handoffs/format/outline.h"
#include "store/git/checkout.h"
#include "store/git/commits.h"
#include "store/git/uncommitted.h"

struct handoff_draft {
    const struct checkout *checkout; /* or NULL */
    gint64 now;
    const struct commits *commits;  /* the session's; NULL if unknown */
    const struct uncommitted *work; /* NULL if unknown */
    GPtrArray *continued;           /* struct outline, of the task that the session worked on */
    GPtrArray *answers;             /* struct answer, newest first */
};

GBytes *handoff_draft_render(const struct handoff_draft *draft);
