/* What a memory folder keeps outside the store. */
#pragma once

#include "fs/core/rules.h"
#include "fs/memory/format/index.h"

/* The index waits for an agent session to edit it itself. */
struct deferred_line {
    gint64 session; /* or 0 for none */
    gint64 since;
};

/* Change it through memory_state_edit(). */
struct memory_state {
    GPtrArray *removals;            /* removals of pages that are not yet applied */
    struct deferred_line kept_line; /* keeps the line of a removed topic on the index */
    GPtrArray *laid_out; /* struct index_page, while the stored ones are git's; or NULL */
    gint64 generation, mtime;
    gboolean is_adopting;                     /* the running import found a folder with no notes */
    char adopted_mark[INDEX_MARK_LENGTH + 1]; /* of the pages that it found there */
    gboolean was_located, is_in_checkout;
};

static inline struct memory_state *memory_state_of(const struct tree_folder *folder)
{
    return folder->state;
}

void memory_state_detach(struct tree_folder *folder);

/* The folder's state, to be changed. A transaction that fails has it back as it was. */
struct memory_state *memory_state_edit(struct tree_folder *folder);
