/* batonfs log: who wrote, consumed and deleted what. */
#include "store/base/limits.h"
#include "tools/cli/command.h"
#include "tools/cli/path_arg.h"

#define PAGE_VERSIONS 1000 /* the server serves nobody else while it describes them */

struct log {
    const struct invocation *invocation;
    gboolean patch;
    json_t *told; /* for --json */
};

/* "session 3 (claude in ledger, main@4be91c0)". */
static void append_origin(GString *line, const json_t *version)
{
    gint64 session = wire_get_number(version, "session");
    const char *label = wire_get_text(version, "label");
    const char *project = wire_get_text(version, "project");
    const char *branch = wire_get_text(version, "branch");
    const char *commit = wire_get_text(version, "commit");

    if (!session)
        return;
    g_string_append_printf(line, "  session %" G_GINT64_FORMAT " (%s", session,
                           *label ? label : "unknown");
    if (*project)
        g_string_append_printf(line, " in %s", project);
    if (*branch)
        g_string_append_printf(line, ", %s", branch);
    if (*commit)
        g_string_append_printf(line, "@%.7s", commit);
    g_string_append_c(line, ')');
}

static void print_version(const struct invocation *invocation, const json_t *version)
{
    g_autoptr(GDateTime) time =
        g_date_time_new_from_unix_local(wire_get_time(version, "time") / SECOND);
    g_autofree char *date = g_date_time_format(time, "%F %T");
    g_autofree char *shown = command_show_path(invocation, version);
    g_autoptr(GString) line = g_string_new(date);
    const char *other = wire_get_text(version, "other");
    gboolean came_in = g_str_equal(wire_get_text(version, "action"), "move-in");

    g_string_append_printf(line, "  version %" G_GINT64_FORMAT,
                           wire_get_number(version, "version"));
    append_origin(line, version);
    g_string_append_printf(line, "  %s %s", wire_get_text(version, "_verb"), shown);
    if (*other)
        g_string_append_printf(line, " (%s %s)", came_in ? "was" : "now", other);
    command_print("%s", line->str);
    if (*wire_get_text(version, "patch"))
        puts(wire_get_text(version, "patch"));
}

/* Tells of some of the versions from `*next` on, and moves that past them. */
static gboolean tell_page(const struct log *log, const json_t *ids, size_t *next, GError **error)
{
    g_autoptr(json_t) request = client_new_request("versions");
    json_t *page = json_array(), *version;
    size_t i;

    for (i = *next; i < MIN(json_array_size(ids), *next + PAGE_VERSIONS); i++)
        json_array_append(page, json_array_get(ids, i));
    json_object_set_new(request, "ids", page);
    json_object_set_new(request, "patch", json_boolean(log->patch));

    g_autoptr(json_t) reply = client_read(log->invocation->paths, request, error);
    json_array_foreach (json_object_get(reply, "versions"), i, version) {
        if (log->invocation->json)
            json_array_append(json_object_get(log->told, "versions"), version);
        else
            print_version(log->invocation, version);
    }
    *next += (size_t)wire_get_number(reply, "done");
    return reply != NULL;
}

static gboolean explain(const struct log *log, const char *path, GError **error)
{
    g_autoptr(json_t) request = client_new_request("explain");

    json_object_set_new(request, "path", wire_from_string(path));
    g_autoptr(json_t) reply = client_question(log->invocation->paths, request, error);
    json_object_set(log->told, "explanation", json_object_get(reply, "text"));
    if (*wire_get_text(reply, "text"))
        command_say(log->invocation, "%s", wire_get_text(reply, "text"));
    return reply != NULL;
}

/* `path` may be NULL, and `session` 0, for all. */
static gboolean tell(const struct log *log, const char *path, gint64 session, GError **error)
{
    g_autoptr(json_t) request = client_new_request("log");

    json_object_set_new(request, "path", wire_from_string(path));
    json_object_set_new(request, "session", json_integer(session));

    g_autoptr(json_t) reply = client_read(log->invocation->paths, request, error);
    const json_t *ids = json_object_get(reply, "ids");
    for (size_t next = 0; next < json_array_size(ids);)
        if (!tell_page(log, ids, &next, error))
            return FALSE;
    return reply && (!wire_get_flag(reply, "is_pending") || explain(log, path, error));
}

static int run(struct invocation *invocation)
{
    g_autoptr(json_t) told = json_pack("{s:[]}", "versions");
    struct log log = {.invocation = invocation, .told = told};
    g_autofree char *name = NULL;
    const GOptionEntry options[] = {
        {"patch", 'p', 0, G_OPTION_ARG_NONE, &log.patch, "Show what each version changed", NULL},
        {"session", 0, 0, G_OPTION_ARG_FILENAME, &name, "Only what this session did", "ID"},
        COMMAND_JSON_OPTION(invocation),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;

    if (!command_parse(invocation, options, 1))
        return EXIT_USAGE;
    if (!command_require_store(invocation, &error))
        return command_failed(error);

    gint64 session = name ? client_find_session(invocation->paths, name, &error) : 0;
    g_autofree char *path =
        invocation->count && !error
            ? path_arg_resolve(invocation->paths, invocation->operands[0], &error)
            : NULL;
    if (error || !tell(&log, path, session, &error))
        return command_failed(error);
    if (invocation->json)
        command_print_json(json_incref(told));
    return EXIT_SUCCESS;
}

const struct command log_command = {
    .name = "log",
    .synopsis = "[FILE] [-p] [--session ID]",
    .summary = "Show who wrote, consumed and deleted what, oldest first.",
    .run = run,
};
