/* batonfs status: what is mounted, what is pending, and what needs the user. */
#include "fs/core/tree.h"
#include "store/base/path.h"
#include "tools/cli/agent_budgets.h"
#include "tools/cli/command.h"
#include "tools/cli/say.h"
#include "tools/cli/status_shared.h"
#include "tools/cli/status_table.h"
#include "tools/cli/terminal.h"
#include "tools/setup/login.h"

static void append_time(GString *line, const char *subject, const char *verb, gint64 time)
{
    g_autofree char *age = say_age(time);

    if (time)
        g_string_append_printf(line, "; %s%s %s ago", subject, verb, age);
    else
        g_string_append_printf(line, "; %s%s never", subject, verb);
}

static void print_sync(const json_t *status)
{
    const json_t *sync = json_object_get(status, "sync");
    g_autoptr(GString) line = g_string_new(wire_get_text(sync, "url"));
    const json_t *machine;
    size_t i;

    if (!json_is_object(sync))
        return;
    append_time(line, "", "pushed", wire_get_time(sync, "pushed"));
    json_array_foreach (json_object_get(sync, "machines"), i, machine)
        append_time(line, wire_get_text(machine, "name"), " heard from",
                    wire_get_time(machine, "heard"));
    command_print("Sync      %s", line->str);
    if (*wire_get_text(sync, "error"))
        command_print("          failing: %s", wire_get_text(sync, "error"));
    status_tell_unsynced(status, "          ");
}

static void print_you(const struct invocation *invocation, const json_t *you)
{
    g_autofree char *folder = wire_get_string(you, "handoffs");
    g_autofree char *peek = path_join(folder ? folder : "", BATON "/peek.md");
    g_autofree char *word = say_shell_path(invocation->paths, peek);
    const char *project = wire_get_text(you, "project");
    const char *branch = wire_get_text(you, "branch");

    command_print("You       %s in %s%s%s%s%s%s", wire_get_text(you, "label"),
                  *project ? project : "no project", *branch ? " (" : "", branch,
                  *branch ? ")" : "", folder ? "; look without consuming: " : "",
                  folder ? word : "");
}

static void print_paused(const struct invocation *invocation, const json_t *status)
{
    const json_t *folder;
    size_t count = 0, i;

    json_array_foreach (json_object_get(status, "folders"), i, folder) {
        const char *problem = wire_get_text(folder, "problem");
        g_autofree char *shown = command_show_path(invocation, folder);

        /* A failure and max_mounts are told under "Needs you". */
        if (*problem && !wire_get_flag(folder, "mounted") && !wire_get_flag(folder, "_failed") &&
            !wire_get_flag(folder, "_over_limit") && count++ < STATUS_LONGEST_LIST)
            command_print("Plain     %s: %s", shown, problem);
    }

    g_autofree char *rest = status_describe_rest(count);
    if (rest)
        command_print("          %s", rest);
}

static void print_for_people(const struct invocation *invocation, const json_t *status)
{
    g_auto(GStrv) needs = status_list_needs(status);
    gboolean at_login = login_find(invocation->paths) != LOGIN_NONE;
    gboolean up_to_date = wire_get_flag(status, "copy_up_to_date");

    if (wire_get_flag(status, "running")) {
        g_autofree char *age = say_age(wire_get_number(status, "_started"));
        g_autofree char *mounted = status_describe_mounts(invocation, status);

        command_print("batonfs %s: running %s, %s", wire_get_text(status, "version"), age,
                      at_login ? "starts at login" : "does not start at login (`batonfs setup`)");
        command_print("Mounted   %s; plain copy %s", mounted,
                      up_to_date ? "up to date" : "catching up");
        print_paused(invocation, status);
        print_sync(status);
        print_you(invocation, json_object_get(status, "_you"));
    } else {
        command_print("batonfs " BATONFS_VERSION ": not running%s; `batonfs mount` starts it",
                      at_login ? ", starts at login" : "");
        print_sync(status);
    }
    status_table_print(json_object_get(status, "projects"));
    if (*needs) {
        putchar('\n');
        terminal_paint(TONE_WARNING, "Needs you");
        putchar('\n');
    }
    for (char **need = needs; *need; need++)
        command_print("  %s", *need);
}

/* What a killed server has left behind, if this process could not start it again. */
static void add_leftovers(const struct invocation *invocation, json_t *status)
{
    json_t *needs = json_object_get(status, "needs_you");
    const json_t *folder;
    size_t i;

    json_array_foreach (json_object_get(status, "folders"), i, folder) {
        g_autofree char *shown = command_show_path(invocation, folder);

        if (wire_get_flag(folder, "_covered") && !wire_get_flag(folder, "_failed"))
            json_array_append_new(
                needs,
                json_sprintf("%s: its server cannot be reached from here; if it is a dead mount, "
                             "`batonfs mount` or `batonfs unmount` clears it",
                             shown));
    }
    if (!wire_get_flag(status, "copy_up_to_date"))
        json_array_append_new(needs,
                              json_string("The store has changes that the plain copy lacks; "
                                          "`batonfs mount` or `batonfs unmount` copies them"));
}

static void add_agent_budgets(const struct invocation *invocation, json_t *status)
{
    g_autoptr(Settings) settings = settings_load(invocation->paths, NULL);
    g_autoptr(GPtrArray) advice = settings ? agent_budgets_advise(settings, status) : NULL;

    for (guint i = 0; advice && i < advice->len; i++)
        json_array_append_new(json_object_get(status, "needs_you"),
                              wire_from_text(advice->pdata[i]));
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
    g_autoptr(json_t) status = client_question(invocation->paths, request, &error);
    if (!status)
        return command_failed(error);

    gboolean running = wire_get_flag(status, "running");
    if (!running)
        add_leftovers(invocation, status);
    add_agent_budgets(invocation, status);

    status_table_complete(invocation->paths, json_object_get(status, "projects"));
    if (invocation->json) {
        json_object_set_new(status, "login",
                            json_string(login_name(login_find(invocation->paths))));
        command_print_json(json_incref(status));
    } else {
        print_for_people(invocation, status);
    }
    return running || invocation->json ? EXIT_SUCCESS : EXIT_NOT_RUNNING;
}

const struct command status_command = {
    .name = "status",
    .synopsis = "[--json]",
    .summary = "Show what is mounted, what is pending and what needs you.",
    .run = run,
};
