/* batonfs forget: removes the past of a file or a folder, or checkpoints, for good. */
#include "store/base/path.h"
#include "tools/cli/file_batch.h"
#include "tools/cli/path_arg.h"
#include "tools/cli/say.h"
#include "tools/cli/terminal.h"

static json_t *ask(const struct invocation *invocation, gboolean all, gboolean dry_run,
                   GError **error)
{
    g_autoptr(json_t) request = client_new_request("forget");
    g_autofree char *path = path_arg_resolve(invocation->paths, invocation->operands[0], error);

    if (!path)
        return NULL;
    json_object_set_new(request, "path", wire_from_string(path));
    json_object_set_new(request, "all", json_boolean(all));
    json_object_set_new(request, "dry_run", json_boolean(dry_run));
    return client_change(invocation->paths, request, ASK_ONCE, error);
}

static char *count_of(const json_t *reply, const char *key, const char *noun)
{
    return say_count(wire_get_number(reply, key), noun);
}

static char *show_checkout(const struct invocation *invocation, const json_t *reply)
{
    g_autofree char *root = wire_get_string(reply, "_checkout");

    return root ? paths_show(invocation->paths, root) : g_strdup("work outside any project");
}

static char *describe(const struct invocation *invocation, const json_t *reply, gboolean all)
{
    gboolean whole = all || !wire_get_flag(reply, "_served");
    g_autofree char *shown = command_show_path(invocation, reply);
    g_autofree char *checkout = show_checkout(invocation, reply);
    g_autofree char *files = count_of(reply, "files", "file");
    g_autofree char *versions = count_of(reply, "versions", whole ? "version" : "earlier version");
    g_autofree char *checkpoints = count_of(reply, "checkpoints", "checkpoint");

    if (wire_get_flag(reply, "_is_checkpoint"))
        return g_strdup_printf("%s of %s", checkpoints, checkout);
    if (!wire_get_flag(reply, "_is_folder"))
        return whole ? g_strdup_printf("%s and its %s", shown, versions)
                     : g_strdup_printf("%s of %s", versions, shown);
    if (!whole)
        return g_strdup_printf("%s of the files in %s", versions, shown);
    if (!wire_get_number(reply, "checkpoints"))
        return g_strdup_printf("everything in %s (%s, %s)", shown, files, versions);
    return g_strdup_printf("everything in %s (%s, %s, %s)", shown, files, versions, checkpoints);
}

static gboolean confirm(const struct invocation *invocation, const json_t *preview, gboolean all)
{
    g_autofree char *what = describe(invocation, preview, all);
    g_autofree char *question = g_strdup_printf("Remove %s for good?", what);

    if (!terminal_can_ask())
        command_warn("this would remove %s for good; add --yes to do it", what);
    else if (terminal_ask(question))
        return TRUE;
    else
        command_warn("nothing was removed");
    return FALSE;
}

/* A damaged store that was set aside cannot be rewritten, nor what a killed import left. */
static void warn_of_copies(const struct paths *paths)
{
    g_autofree char *set_aside = g_strconcat(path_name(paths->store), ".", NULL);
    g_autoptr(GDir) folder = g_dir_open(paths->data_dir, 0, NULL);
    g_autofree char *shown = paths_show(paths, paths->data_dir);

    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_str_has_prefix(name, set_aside) || g_str_has_prefix(name, STAGED_PREFIX))
            command_warn("%s/%s, an old copy, may still hold it; delete that yourself", shown,
                         name);
}

static void report(const struct invocation *invocation, const json_t *reply, gboolean all)
{
    g_autofree char *what = describe(invocation, reply, all);
    gint64 synced = wire_get_number(reply, "synced");
    g_autofree char *count = say_count(synced, "version");

    command_say(invocation, "Forgot %s.", what);
    if (synced)
        command_say(invocation,
                    "The sync remote already has %s of it in its history, and so do the machines "
                    "that fetch from it, this one included. Revoke any secret that was in it.",
                    count);
    else
        command_say(invocation, "None of it had been pushed.");
    warn_of_copies(invocation->paths);

    g_autofree char *path = wire_get_path(reply);
    if (!wire_get_flag(reply, "_served") && g_file_test(path, G_FILE_TEST_EXISTS))
        command_warn("batonfs no longer serves %s, and has left what is on the disk there", path);
}

static int report_nothing(const struct invocation *invocation, const json_t *reply)
{
    g_autofree char *checkout = show_checkout(invocation, reply);

    if (wire_get_flag(reply, "_is_checkpoint"))
        command_warn("there is no checkpoint of %s; run this in the project's folder", checkout);
    else
        command_warn("the store has nothing of %s", invocation->operands[0]);
    return EXIT_FAILURE;
}

static int run(struct invocation *invocation)
{
    gboolean all = FALSE, yes = FALSE;
    const GOptionEntry options[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Remove the files themselves too", NULL},
        {"yes", 0, 0, G_OPTION_ARG_NONE, &yes, "Do not ask first", NULL},
        COMMAND_JSON_OPTION(invocation),
        G_OPTION_ENTRY_NULL,
    };

    if (!command_parse(invocation, options, 1))
        return EXIT_USAGE;
    if (!invocation->count)
        return command_misused(invocation, "give the file or folder to forget");

    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) preview = yes ? NULL : ask(invocation, all, TRUE, &error);
    if (preview && wire_get_flag(preview, "_found") && !confirm(invocation, preview, all))
        return EXIT_FAILURE;

    g_autoptr(json_t) reply = error ? NULL : ask(invocation, all, FALSE, &error);
    if (!reply)
        return command_failed(error);
    if (!wire_get_flag(reply, "_found"))
        return report_nothing(invocation, reply);
    report(invocation, reply, all);
    if (invocation->json)
        command_print_json(json_incref(reply));
    return EXIT_SUCCESS;
}

const struct command forget_command = {
    .name = "forget",
    .synopsis = "FILE|FOLDER [--all] [--yes]",
    .summary = "Remove a file's or folder's past for good, or with --all the files too.",
    .run = run,
};
