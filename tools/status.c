/* batonfs status: what is mounted, what is pending, and what needs the user. */
#include "command.h"
#include "store/base/limits.h"
#include "summary.h"

#define PROJECT_COLUMN 16

/* "40s", "3m", "9w". */
static char *describe_age(gint64 since)
{
    static const struct {
        gint64 length;
        char letter;
    } units[] = {{7 * DAY, 'w'}, {DAY, 'd'}, {60 * MINUTE, 'h'}, {MINUTE, 'm'}, {SECOND, 's'}};
    gint64 now = time_now();
    gint64 age = now - CLAMP(since, 0, now);
    gsize i = 0;

    while (i + 1 < G_N_ELEMENTS(units) && age < 2 * units[i].length)
        i++;
    return g_strdup_printf("%" G_GINT64_FORMAT "%c", age / units[i].length, units[i].letter);
}

static int display_width(const char *text)
{
    int width = 0;

    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);

        if (!g_unichar_iszerowidth(c))
            width += g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

static void print_projects(const json_t *projects)
{
    int column = PROJECT_COLUMN;
    const json_t *project;
    size_t i;

    if (json_array_size(projects) == 0)
        return;
    json_array_foreach (projects, i, project)
        column = MAX(column, display_width(wire_get_text(project, "name")) + 2);
    printf("\n%-*sPENDING  OLDEST\n", column, "PROJECT");
    json_array_foreach (projects, i, project) {
        const char *name = wire_get_text(project, "name");
        gint64 pending = wire_get_number(project, "pending");
        g_autofree char *age = describe_age(wire_get_number(project, "oldest"));

        command_print("%s%*s%-9" G_GINT64_FORMAT "%s", name, column - display_width(name), "",
                      pending, pending ? age : "");
    }
}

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

static void print_for_people(const struct invocation *invocation, const json_t *survey)
{
    const json_t *needs = json_object_get(survey, "needs_you"), *need;
    gboolean up_to_date = wire_get_flag(survey, "copy_up_to_date");
    size_t i;

    if (wire_get_flag(survey, "running")) {
        g_autofree char *age = describe_age(wire_get_number(survey, "started"));
        g_autofree char *mounted = summary_of_mounts(invocation, survey);

        command_print("batonfs %s: running %s", wire_get_text(survey, "version"), age);
        command_print("Mounted   %s; plain copy %s", mounted,
                      up_to_date ? "up to date" : "catching up");
        print_paused(invocation, survey);
        print_you(json_object_get(survey, "you"));
    } else {
        puts("batonfs " BATONFS_VERSION ": not running; `batonfs mount` starts it");
    }
    print_projects(json_object_get(survey, "projects"));
    if (json_array_size(needs))
        puts("\nNeeds you");
    json_array_foreach (needs, i, need)
        command_print("  %s", json_string_value(need));
}

/* The members of `object` with these names. What `--json` shows is a promise; a survey is not. */
static json_t *pick(const json_t *object, const char *const *keys)
{
    json_t *picked = json_object();

    for (; *keys; keys++)
        json_object_set(picked, *keys, json_object_get(object, *keys));
    return picked;
}

static void print_json(const json_t *survey)
{
    static const char *const top_keys[] = {
        "running", "server_pid", "supervisor_pid", "copy_up_to_date",
        "folders", "projects",   "needs_you",      NULL,
    };
    static const char *const folder_keys[] = {"path", "kind", "mounted", "problem", NULL};
    static const char *const project_keys[] = {"name", "pending", NULL};
    g_autoptr(json_t) status = pick(survey, top_keys);
    json_t *folders = json_array(), *projects = json_array();
    const json_t *item;
    size_t i;

    json_array_foreach (json_object_get(survey, "folders"), i, item) {
        json_t *folder = pick(item, folder_keys);
        g_autofree char *path = wire_get_string(item, "path");

        json_object_set_new(folder, "path", wire_from_text(path));
        json_array_append_new(folders, folder);
    }
    json_array_foreach (json_object_get(survey, "projects"), i, item)
        json_array_append_new(projects, pick(item, project_keys));
    json_object_set_new(status, "folders", folders);
    json_object_set_new(status, "projects", projects);
    json_dumpf(status, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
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
    gboolean as_json = FALSE;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON, and exit with 0 either way", NULL},
        G_OPTION_ENTRY_NULL,
    };

    if (!command_parse(invocation, options, 0))
        return EXIT_USAGE;

    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = ask_new_request("status");
    g_autoptr(json_t) survey = ask_question(invocation->paths, request, &error);
    if (!survey)
        return command_failed(error);

    gboolean running = wire_get_flag(survey, "running");
    if (!running)
        add_leftovers(invocation, survey);
    if (as_json)
        print_json(survey);
    else
        print_for_people(invocation, survey);
    return running || as_json ? EXIT_SUCCESS : EXIT_NOT_RUNNING;
}

const struct command status_command = {
    .name = "status",
    .synopsis = "[--json]",
    .summary = "Show what is mounted, what is pending and what needs you.",
    .run = run,
};
