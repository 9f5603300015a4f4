/* What `mount` and `status` both say of a survey (fs/server/survey.h). */
#pragma once

#include "command.h"

gboolean summary_is_handoffs(const json_t *folder);

/* "~/.claude/handoffs, 14 memory folders", or "nothing". */
char *summary_of_mounts(const struct invocation *invocation, const json_t *survey);
