/* batonfs hook: passes an agent client's event to the server. It never fails and never lingers. */
#include "tools/cli/command.h"
#include "tools/hook/relay.h"

static int run(struct invocation *invocation)
{
    if (!command_parse(invocation, NULL, 0))
        return EXIT_USAGE;
    relay_event(invocation->paths);
    return EXIT_SUCCESS;
}

const struct command hook_command = {
    .name = "hook",
    .synopsis = "< EVENT",
    .summary = "Take a Claude Code hook's JSON: keep checkpoints, and guard claimed files.",
    .is_silent = TRUE,
    .minds_dead_mounts = TRUE,
    .run = run,
};
