/* batonfs search: what .baton/search gives, from anywhere and mounted or not. */
#include "tools/cli/command.h"

static int run(struct invocation *invocation)
{
    gboolean all = FALSE;
    const GOptionEntry options[] = {
        {"all", 'a', 0, G_OPTION_ARG_NONE, &all, "Search every project, not only this one", NULL},
        COMMAND_JSON_OPTION(invocation),
        G_OPTION_ENTRY_NULL,
    };

    if (!command_parse(invocation, options, G_MAXUINT))
        return EXIT_USAGE;
    g_autofree char *words = invocation->count ? g_strjoinv(" ", invocation->operands) : NULL;
    if (!words || !*g_strstrip(words))
        return command_misused(invocation, "give the words to search for");

    g_autoptr(GError) error = NULL;
    g_autofree char *here = paths_resolve(".");
    g_autoptr(json_t) request = client_new_request("search");
    json_object_set_new(request, "words", wire_from_string(words));
    json_object_set_new(request, "path", wire_from_string(here));
    json_object_set_new(request, "all", json_boolean(all));
    g_autoptr(json_t) reply = client_question(invocation->paths, request, &error);
    if (!reply)
        return command_failed(error);

    command_print_reply(invocation, reply);
    return json_array_size(json_object_get(reply, "matches")) ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command search_command = {
    .name = "search",
    .synopsis = "WORDS... [--all]",
    .summary = "Find passages in this project's handoffs and memory. Consumes nothing.",
    .run = run,
};
