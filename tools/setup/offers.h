/*
 * What setup offers for the agents: to connect each, and to spare them their approval prompts.
 * Call offers_add_options(), offers_choose() and offers_apply() in that order.
 */
#pragma once

#include "tools/setup/integrations.h"
#include "tools/setup/run.h"

#define CLAUDE_PARTS 3
#define OFFER_OPTIONS (AGENT_COUNT + CLAUDE_PARTS + 3)

struct offers {
    gboolean connect[AGENT_COUNT], parts[CLAUDE_PARTS];
    gboolean all, allow, no_input;
    gboolean permit[AGENT_COUNT]; /* those that `allow` is for */
};

/* Fills OFFER_OPTIONS entries, whose descriptions `strings` owns. */
void offers_add_options(struct offers *offers, GOptionEntry *options, GPtrArray *strings);

/* Whether a flag names something to add. */
gboolean offers_are_named(const struct offers *offers);

/* Settles who is connected and who is permitted, by the flags or else by asking. */
void offers_choose(struct offers *offers, struct setup *setup, const struct settings *settings);

/* Makes the edits that were chosen, and brings those of earlier runs up to date. */
void offers_apply(const struct offers *offers, struct setup *setup,
                  const struct settings *settings);

/* For what the record lacks: takes back a marked block, and names anything else. */
void offers_take_back_unrecorded(struct setup *setup, GPtrArray *recorded);
