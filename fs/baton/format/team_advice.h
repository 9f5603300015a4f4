/* Whether a plan calls for one session, parallel subagents or a team, by five votes. */
#pragma once

#include "fs/baton/format/schedule.h"

/* The recommendation and the votes, as a section of waves.md. */
void team_advice_append(GString *out, const struct plan *plan, const struct schedule *schedule);
