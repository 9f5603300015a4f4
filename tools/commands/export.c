/* batonfs export: writes from one snapshot of the store, so a mount can go on changing. */
#include "tools/commands/export.h"

#include "store/base/path.h"
#include "store/os/mountinfo.h"
#include "tools/cli/terminal.h"

/* The files would become topics or handoffs there. */
static gboolean check_target(const struct engine *snapshot, const char *target, GError **error)
{
    gboolean inside = mountinfo_is_inside(target);

    for (guint i = 0; i < snapshot->folders->len; i++)
        inside |=
            path_below(target, ((struct served_folder *)snapshot->folders->pdata[i])->path) != NULL;
    return !inside || failure(error, EINVAL,
                              "%s is inside a folder that batonfs mounts; choose another", target);
}

static struct engine *take_snapshot(struct paths *paths, GError **error)
{
    g_autoptr(Settings) settings = settings_load(paths, error);
    g_autoptr(Progress) progress = progress_start("Reading the store", NULL, NULL);

    return settings ? snapshot_open(settings, error) : NULL;
}

/* Returns whether there was none. */
static gboolean report_gaps(const struct engine *snapshot, gboolean only_memory)
{
    gboolean complete = TRUE;

    for (guint i = 0; i < snapshot->folders->len; i++) {
        const struct served_folder *folder = snapshot->folders->pdata[i];
        const char *why = folder->refusal ? folder->refusal : folder->failure;

        if (!why || (only_memory && folder->kind != FOLDER_MEMORY))
            continue;
        command_warn("the export may lack files of %s, so copy that folder by hand: %s",
                     folder->path, why);
        complete = FALSE;
    }
    return complete;
}

static int run(struct invocation *invocation)
{
    gboolean whole = FALSE;
    const GOptionEntry options[] = {
        {"whole", 0, 0, G_OPTION_ARG_NONE, &whole,
         "Write only the memory indexes, each joined with its pages", NULL},
        COMMAND_JSON_OPTION(invocation),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;

    if (!command_parse(invocation, options, 1))
        return EXIT_USAGE;
    if (invocation->count == 0)
        return command_misused(invocation, "give a folder to write to");

    g_autofree char *target = paths_resolve_partly(invocation->operands[0]);
    g_autoptr(Snapshot) snapshot = take_snapshot(invocation->paths, &error);
    if (!snapshot || !check_target(snapshot, target, &error))
        return command_failed(error);

    g_autoptr(json_t) told = json_array();
    int status = (whole ? export_whole : export_copy)(invocation, snapshot, target, told);
    if (!report_gaps(snapshot, whole))
        status = EXIT_FAILURE;
    if (invocation->json)
        command_print_json(json_pack("{s:O}", "folders", told));
    return status;
}

const struct command export_command = {
    .name = "export",
    .synopsis = "[--whole] DIR",
    .summary = "Write a consistent plain copy of all handoffs and memory, mounted or not.",
    .run = run,
};
