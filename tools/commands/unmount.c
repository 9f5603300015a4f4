/* batonfs unmount: back to plain folders, with everything in them. */
#include "tools/cli/command.h"

static int run(struct invocation *invocation)
{
    const GOptionEntry options[] = {COMMAND_JSON_OPTION(invocation), G_OPTION_ENTRY_NULL};

    if (!command_parse(invocation, options, 1))
        return EXIT_USAGE;

    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = client_new_request("unmount");
    g_autofree char *folder =
        invocation->count ? paths_resolve_partly(invocation->operands[0]) : NULL;

    json_object_set_new(request, "path", wire_from_string(folder));
    g_autoptr(json_t) reply = client_change(invocation->paths, request, ASK_AGAIN, &error);
    if (!reply)
        return command_failed(error);

    if (!wire_get_flag(reply, "running")) {
        command_say(invocation, "batonfs is not running. The plain copy is complete.");
    } else if (folder) {
        g_autofree char *shown = paths_show(invocation->paths, folder);
        command_say(invocation,
                    "Unmounted %s until the next `batonfs mount`. Its plain copy is complete.",
                    shown);
    } else {
        client_await_exit(invocation->paths);
        command_say(invocation, "Unmounted. The plain copy is complete.");
    }
    if (invocation->json)
        command_print_json(json_pack("{s:b, s:o}", "was_running", wire_get_flag(reply, "running"),
                                     "folder", wire_from_text(folder)));
    return EXIT_SUCCESS;
}

const struct command unmount_command = {
    .name = "unmount",
    .synopsis = "[FOLDER]",
    .summary = "Unmount every folder or one, leaving complete plain files.",
    .minds_dead_mounts = TRUE,
    .run = run,
};
