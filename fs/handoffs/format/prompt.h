/* What a user's prompt, which is valid UTF-8, says of the handoffs. */
#pragma once

#include "store/text/sections.h"

/*
 * How clearly it names this handoff, or 0 if it does not. Each telling word of the title and the
 * next step is a sign, or else one of its files is. The whole title adds one, a phrase such as
 * "continue" adds two, and three are needed.
 */
guint prompt_signs_of(const char *prompt, GBytes *handoff, const struct section_titles *titles);

/* Whether it asks for whatever is at hand: by such a phrase, or by saying next to nothing. */
gboolean prompt_goes_on(const char *prompt);
