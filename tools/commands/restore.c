/* batonfs restore: brings back a file, or undoes a session. */
#include "tools/cli/command.h"
#include "tools/cli/path_arg.h"

static int report(const struct invocation *invocation, json_t *reply)
{
    int status = EXIT_SUCCESS;
    gboolean silent = TRUE;
    const json_t *folder, *line;
    size_t i, j;

    json_array_foreach (json_object_get(reply, "folders"), i, folder) {
        const char *why = wire_get_text(folder, "error");
        const json_t *told = json_object_get(folder, "told");

        if (*why)
            command_warn("%s", why);
        if (*why || wire_get_number(folder, "left") > 0)
            status = EXIT_FAILURE;
        silent &= json_array_size(told) == 0;
        json_array_foreach (told, j, line)
            command_say(invocation, "%s", json_string_value(line));
    }
    if (invocation->json)
        command_print_json(json_incref(reply));
    if (silent && status == EXIT_SUCCESS)
        command_say(invocation, "Nothing to restore.");
    return status;
}

/* A number, or a name from .baton/history, which starts with one. */
static gboolean parse_version(const char *text, gint64 *version)
{
    g_autofree char *number = g_strndup(text, strcspn(text, "_"));

    return g_ascii_string_to_signed(number, 10, 1, G_MAXINT64, version, NULL);
}

static int run(struct invocation *invocation)
{
    g_autofree char *version_text = NULL, *session = NULL;
    const GOptionEntry options[] = {
        {"version", 0, 0, G_OPTION_ARG_FILENAME, &version_text,
         "The version to bring back, as `batonfs log` shows it", "V"},
        {"session", 0, 0, G_OPTION_ARG_FILENAME, &session, "Undo all that this session did", "ID"},
        COMMAND_JSON_OPTION(invocation),
        G_OPTION_ENTRY_NULL,
    };
    gint64 version = 0;

    if (!command_parse(invocation, options, 1))
        return EXIT_USAGE;
    if (session ? invocation->count || version_text : !invocation->count)
        return command_misused(invocation, "give a file, a folder or --session");
    if (version_text && !parse_version(version_text, &version))
        return command_misused(invocation, "a version is a number that `batonfs log` shows");

    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = client_new_request("restore");
    g_autofree char *path =
        session ? NULL : path_arg_resolve(invocation->paths, invocation->operands[0], &error);

    if (error || !command_require_store(invocation, &error))
        return command_failed(error);
    json_object_set_new(request, "path", wire_from_string(path));
    json_object_set_new(request, "version", json_integer(version));
    json_object_set_new(request, "session", wire_from_string(session));
    if (session)
        path_arg_make_folders_of(invocation->paths, session);

    g_autoptr(json_t) reply = client_change(invocation->paths, request, ASK_ONCE, &error);

    /* Asked first, so that the server knows the folder as removed, and not as emptied. */
    if (!reply && path && path_arg_make_folder(invocation->paths, path)) {
        g_clear_error(&error);
        reply = client_change(invocation->paths, request, ASK_ONCE, &error);
    }
    return reply ? report(invocation, reply) : command_failed(error);
}

const struct command restore_command = {
    .name = "restore",
    .synopsis = "FILE [--version V] | FOLDER [--version V] | --session ID",
    .summary = "Undo a file's last change, a folder's last removal, or a session.",
    .run = run,
};
