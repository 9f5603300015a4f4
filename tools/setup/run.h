/* One run of `batonfs setup`: it makes edits and takes them back, and says what became of each. */
#pragma once

#include "tools/cli/command.h"
#include "tools/setup/edit_record.h"

struct setup {
    struct invocation *invocation;
    struct edit_record *record;
    json_t *told; /* for --json: the outcome of each edit */
    gboolean failed;
};

void setup_fail(struct setup *setup, const GError *error);

/* As edit_make() and edit_take_back(). An edit that several agents share is made once. */
enum edit_outcome setup_make(struct setup *setup, const struct edit *edit, gboolean wanted);
enum edit_outcome setup_take_back(struct setup *setup, const struct edit *edit);

/* Names an edit that stays, unless something has been said of it already. */
void setup_leave(struct setup *setup, const struct edit *edit);
