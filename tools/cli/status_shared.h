/* What `mount` and `status` both say of a survey (fs/control/status.h). */
#pragma once

#include "fs/config/settings.h"
#include "tools/cli/command.h"

gboolean summary_is_handoffs(const json_t *folder);

/* "~/.claude/handoffs, 14 memory folders", or "nothing". */
char *summary_of_mounts(const struct invocation *invocation, const json_t *survey);

/* Warns if git tracks the folder and will see the index's pages. `verb` is "overflows". */
void summary_tell_tracked_pages(const struct invocation *invocation, const json_t *folder,
                                const char *verb);

/* Whether the server that gave `survey` is another version, or has other settings or folders. */
gboolean summary_is_outdated(const struct settings *settings, const json_t *survey);

/* The members of `object` with these names. What `--json` shows is a promise; a survey is not. */
json_t *summary_pick(const json_t *object, const char *const *keys);

/* The server and its folders, for `--json`. */
json_t *summary_as_json(const json_t *survey);
