/* batonfs list: the project's handoffs, numbered. */
#include "tools/cli/handoff_arg.h"
#include "tools/cli/say.h"

/* The branch is named only if it is not the reader's. */
static void print_handoff(const struct invocation *invocation, const json_t *handoff,
                          const char *own_branch)
{
    gint64 number = wire_get_number(handoff, "number");
    const char *branch = wire_get_text(handoff, "branch"), *step = wire_get_text(handoff, "next");
    g_autofree char *age = say_age(wire_get_time(handoff, "time"));
    g_autofree char *path = command_show_path(invocation, handoff);
    g_autofree char *mark =
        number ? g_strdup_printf("%" G_GINT64_FORMAT ".", number) : g_strdup("-");

    if (g_str_equal(branch, own_branch))
        branch = "";
    command_print("%-3s %s (%s, %s old%s%s)", mark, handoff_arg_title(handoff),
                  wire_get_text(handoff, "standing"), age, *branch ? ", on branch " : "", branch);
    if (*step && !g_str_equal(wire_get_text(handoff, "state"), "closed"))
        command_print("    Next: %s", step);
    if (!number)
        command_print("    File: %s", path);
}

static void print_for_people(const struct invocation *invocation, const json_t *reply)
{
    const json_t *handoffs = json_object_get(reply, "handoffs"), *handoff;
    const char *project = wire_get_text(reply, "project");
    gint64 closed = wire_get_number(reply, "_closed");
    size_t i;

    json_array_foreach (handoffs, i, handoff)
        print_handoff(invocation, handoff, wire_get_text(reply, "_branch"));
    if (json_array_size(handoffs) == 0 && *project)
        command_print("No %shandoffs for %s.", closed ? "open " : "", project);
    if (!*project)
        command_print("This folder is in no project. `batonfs status` shows which have handoffs.");
    if (closed)
        command_print("`batonfs list --all` shows %" G_GINT64_FORMAT " more.", closed);
    else if (wire_get_flag(reply, "more"))
        command_print("Older handoffs are left out.");
}

static int run(struct invocation *invocation)
{
    gboolean all = FALSE;
    const GOptionEntry options[] = {
        {"all", 'a', 0, G_OPTION_ARG_NONE, &all, "The closed ones too", NULL},
        COMMAND_JSON_OPTION(invocation),
        G_OPTION_ENTRY_NULL,
    };

    if (!command_parse(invocation, options, 0))
        return EXIT_USAGE;

    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = client_new_request("list");
    json_object_set_new(request, "all", json_boolean(all));

    g_autoptr(json_t) reply = client_question(invocation->paths, request, &error);
    if (!reply)
        return command_failed(error);
    if (invocation->json)
        command_print_json(json_incref(reply));
    else
        print_for_people(invocation, reply);
    return EXIT_SUCCESS;
}

const struct command list_command = {
    .name = "list",
    .synopsis = "[--all]",
    .summary = "List this project's open handoffs, numbered, newest first.",
    .run = run,
};
