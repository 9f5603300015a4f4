/* batonfs sync: sets the remote, syncs now, stops, or settles what waits. */
#include "tools/cli/command.h"
#include "tools/cli/path_arg.h"
#include "tools/cli/say.h"
#include "tools/cli/status_shared.h"
#include "tools/cli/terminal.h"

/* As git has it, a colon before any slash makes a URL. The server has another working directory. */
static char *resolve_remote(const char *given)
{
    if (given[strcspn(given, ":/")] == ':')
        return g_strdup(given);
    return g_canonicalize_filename(given, NULL);
}

static void print_for_people(const json_t *reply)
{
    const json_t *sync = json_object_get(reply, "sync"), *item;
    g_autofree char *received = say_count(wire_get_number(reply, "received"), "change");
    g_autofree char *sent = say_number(wire_get_number(reply, "sent"));
    g_autofree char *refused = say_count(wire_get_number(reply, "refused"), "file");
    size_t i;

    if (!json_is_object(sync)) {
        command_print("Sync is off. Your files stay, here and on the remote.");
        return;
    }
    command_print("Synced with %s: took %s, and sent %s.", wire_get_text(sync, "url"), received,
                  sent);
    status_tell_unsynced(reply, "");
    if (wire_get_number(reply, "refused"))
        command_print("Passed over %s of the remote: too large, generated, or in a folder's place.",
                      refused);
    json_array_foreach (json_object_get(sync, "held"), i, item)
        command_print("%s", wire_get_text(item, "_text"));
    json_array_foreach (json_object_get(sync, "waiting"), i, item)
        command_print("%s", wire_get_text(item, "_text"));
}

static int run(struct invocation *invocation)
{
    gboolean off = FALSE, confirm = FALSE, bring_back = FALSE;
    const GOptionEntry options[] = {
        {"off", 0, 0, G_OPTION_ARG_NONE, &off, "Stop syncing", NULL},
        {"confirm", 0, 0, G_OPTION_ARG_NONE, &confirm,
         "Send the deletions and older text that wait", NULL},
        {"bring-back", 0, 0, G_OPTION_ARG_NONE, &bring_back, "Undo them with what the remote has",
         NULL},
        COMMAND_JSON_OPTION(invocation),
        G_OPTION_ENTRY_NULL,
    };

    if (!command_parse(invocation, options, 1))
        return EXIT_USAGE;
    if (off && invocation->count)
        return command_misused(invocation, "give a URL or --off, not both");
    if (off + confirm + bring_back > 1)
        return command_misused(invocation, "give only one of --off, --confirm and --bring-back");

    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = client_new_request("sync");
    const char *operand = invocation->count ? invocation->operands[0] : NULL;
    g_autofree char *path = operand && (confirm || bring_back)
                                ? path_arg_resolve(invocation->paths, operand, &error)
                                : NULL;
    if (error)
        return command_failed(error);

    g_autofree char *url = operand && !path ? resolve_remote(operand) : NULL;
    json_object_set_new(request, "path", wire_from_string(path));
    json_object_set_new(request, "confirm", json_boolean(confirm));
    json_object_set_new(request, "bring_back", json_boolean(bring_back));
    json_object_set_new(request, "url", wire_from_string(url));
    json_object_set_new(request, "off", json_boolean(off));

    struct progress *progress = progress_start("Syncing", NULL, NULL);
    g_autoptr(json_t) reply = client_change(invocation->paths, request, ASK_AGAIN, &error);
    g_clear_pointer(&progress, progress_stop);
    if (!reply)
        return command_failed(error);
    if (invocation->json)
        command_print_json(json_incref(reply));
    else
        print_for_people(reply);
    return EXIT_SUCCESS;
}

const struct command sync_command = {
    .name = "sync",
    .synopsis = "[URL | --off | --confirm [PATH] | --bring-back [PATH]]",
    .summary =
        "Sync handoffs and memory through a git remote of yours: from now on, now, or no more.",
    .run = run,
};
