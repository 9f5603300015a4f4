/* batonfs status: what is mounted, what is pending, and what needs the user. */
#include "tools/cli/command.h"
#include "tools/cli/status_shared.h"
#include "tools/cli/status_table.h"
#include "tools/cli/terminal.h"
#include "tools/cli/wording.h"
#include "tools/commands/sync_state.h"
#include "tools/setup/login.h"

static void print_you(const json_t *you)
{
    const char *project = wire_get_text(you, "project");
    const char *branch = wire_get_text(you, "branch");

    command_print("You       %s in %s%s%s%s; look without consuming: .baton/peek.md",
                  wire_get_text(you, "label"), *project ? project : "no project",
                  *branch ? " (" : "", branch, *branch ? ")" : "");
}

static void print_paused(const struct invocation *invocation, const json_t *survey)
{
    const json_t *folder;
    size_t i;

    json_array_foreach (json_object_get(survey, "folders"), i, folder) {
        const char *problem = wire_get_text(folder, "problem");
        g_autofree char *shown = command_show_folder(invocation, folder);

        /* A failure is told under "Needs you". */
        if (*problem && !wire_get_flag(folder, "mounted") && !wire_get_flag(folder, "failed"))
            command_print("Plain     %s: %s", shown, problem);
    }
}

static void print_for_people(const struct invocation *invocation, const json_t *survey,
                             GPtrArray *projects)
{
    const json_t *needs = json_object_get(survey, "needs_you"), *need;
    gboolean at_login = login_find(invocation->paths) != LOGIN_NONE;
    gboolean up_to_date = wire_get_flag(survey, "copy_up_to_date");
    size_t i;

    if (wire_get_flag(survey, "running")) {
        g_autofree char *age = say_age(wire_get_number(survey, "started"));
        g_autofree char *mounted = summary_of_mounts(invocation, survey);

        command_print("batonfs %s: running %s, %s", wire_get_text(survey, "version"), age,
                      at_login ? "starts at login" : "does not start at login (`batonfs setup`)");
        command_print("Mounted   %s; plain copy %s", mounted,
                      up_to_date ? "up to date" : "catching up");
        print_paused(invocation, survey);
        sync_state_print(json_object_get(survey, "sync"));
        print_you(json_object_get(survey, "you"));
    } else {
        command_print("batonfs " BATONFS_VERSION ": not running%s; `batonfs mount` starts it",
                      at_login ? ", starts at login" : "");
        sync_state_print(json_object_get(survey, "sync"));
    }
    status_table_print(projects);
    if (json_array_size(needs)) {
        putchar('\n');
        terminal_paint(TONE_WARNING, "Needs you");
        putchar('\n');
    }
    json_array_foreach (needs, i, need)
        command_print("  %s", json_string_value(need));
}

static void print_json(const struct invocation *invocation, const json_t *survey,
                       GPtrArray *projects)
{
    json_t *status = summary_as_json(survey);

    json_object_set_new(status, "login", json_string(login_name(login_find(invocation->paths))));
    json_object_set_new(status, "projects", status_table_as_json(projects));
    json_object_set_new(status, "sync", sync_state_as_json(json_object_get(survey, "sync")));
    command_print_json(status);
}

/* What a server that was killed together with its supervisor leaves behind. */
static void add_leftovers(const struct invocation *invocation, json_t *survey)
{
    json_t *needs = json_object_get(survey, "needs_you");
    const json_t *folder;
    size_t i;

    json_array_foreach (json_object_get(survey, "folders"), i, folder) {
        g_autofree char *shown = command_show_folder(invocation, folder);

        if (wire_get_flag(folder, "covered") && !wire_get_flag(folder, "failed"))
            json_array_append_new(
                needs,
                json_sprintf("%s: a dead mount; `batonfs mount` or `batonfs unmount` clears it",
                             shown));
    }
    if (!wire_get_flag(survey, "copy_up_to_date"))
        json_array_append_new(needs,
                              json_string("The store has changes that the plain copy lacks; "
                                          "`batonfs mount` or `batonfs unmount` copies them"));
}

static int run(struct invocation *invocation)
{
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &invocation->json,
         "Print JSON, and exit with 0 either way", NULL},
        G_OPTION_ENTRY_NULL,
    };

    if (!command_parse(invocation, options, 0))
        return EXIT_USAGE;

    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = client_new_request("status");
    g_autoptr(json_t) survey = client_question(invocation->paths, request, &error);
    if (!survey)
        return command_failed(error);

    gboolean running = wire_get_flag(survey, "running");
    if (!running)
        add_leftovers(invocation, survey);

    g_autoptr(GPtrArray) projects = status_table_new(invocation->paths, survey);
    if (invocation->json)
        print_json(invocation, survey, projects);
    else
        print_for_people(invocation, survey, projects);
    return running || invocation->json ? EXIT_SUCCESS : EXIT_NOT_RUNNING;
}

const struct command status_command = {
    .name = "status",
    .synopsis = "[--json]",
    .summary = "Show what is mounted, what is pending and what needs you.",
    .run = run,
};
