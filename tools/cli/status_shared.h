/* What `mount` and `status` both say of a status (fs/control/status.h). */
#pragma once

#include "fs/config/settings.h"
#include "tools/cli/command.h"

/* With a thousand folders a list would fill screens. --json has all of it. */
#define STATUS_LONGEST_LIST 12

/* Stands for what a list of so many leaves out. NULL if that is nothing. */
char *status_describe_rest(gsize count);

/* The sentences of "needs_you", as a list of that kind. */
char **status_list_needs(const json_t *status);

gboolean status_is_handoffs(const json_t *folder);

/* "~/.claude/handoffs, 14 memory folders", or "nothing". */
char *status_describe_mounts(const struct invocation *invocation, const json_t *status);

/* Warns if git tracks the folder and will see the index's pages. `verb` is "overflows". */
void status_tell_tracked_pages(const struct invocation *invocation, const json_t *folder,
                               const char *verb);

/* Whether the server that gave `status` is another version, or has other settings or folders. */
gboolean status_is_outdated(const struct settings *settings, const json_t *status);

/* A line for each project in the "no_remote" of a reply to "status" or "sync". */
void status_tell_unsynced(const json_t *reply, const char *indent);
