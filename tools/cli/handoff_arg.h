/* Handoffs as a user names them, and as the commands name them back. */
#pragma once

#include "tools/cli/command.h"

/* A request whose "chosen" are the operands: see fs/control/handoff_choice.h. */
json_t *handoff_arg_request(const struct invocation *invocation, const char *command,
                            GError **error);

/* Borrowed from a handoff in a reply: its title, or else its file's name. */
const char *handoff_arg_title(const json_t *handoff);
