/* batonfs assign: gives handoffs a project. */
#include <sys/stat.h>

#include "fs/config/datadir.h"
#include "store/base/path.h"
#include "tools/cli/file_batch.h"
#include "tools/cli/path_arg.h"
#include "tools/cli/project_arg.h"

/* A name that is not in the working directory is looked for among the handoffs. */
static char *resolve(const struct invocation *invocation, const struct settings *settings,
                     const char *file, GError **error)
{
    g_autofree char *among = path_join(settings->handoffs_folder, file);
    struct stat info;

    return path_arg_resolve(invocation->paths,
                            g_path_is_absolute(file) || lstat(file, &info) == 0 ? file : among,
                            error);
}

static int run(struct invocation *invocation)
{
    const GOptionEntry options[] = {COMMAND_JSON_OPTION(invocation), G_OPTION_ENTRY_NULL};
    g_autoptr(GError) error = NULL;
    struct file_batch batch;

    if (!command_parse(invocation, options, G_MAXUINT))
        return EXIT_USAGE;
    if (invocation->count < 2)
        return command_misused(invocation, "give a project, and the handoffs that are for it");

    g_autoptr(Settings) settings = settings_load(invocation->paths, &error);
    g_autoptr(Checkout) checkout =
        settings ? project_arg_parse(invocation->paths, invocation->operands[0], &error) : NULL;
    if (!checkout || !datadir_create(invocation->paths, &error))
        return command_failed(error);

    file_batch_init(&batch, invocation, "Assigned");
    for (char **file = invocation->operands + 1; *file; file++) {
        g_autofree char *path = resolve(invocation, settings, *file, &error);

        if (!path) {
            file_batch_refuse(&batch, *file, error);
            g_clear_error(&error);
            continue;
        }
        file_batch_add(&batch,
                       json_pack("{s:o, s:o}", "path", wire_from_string(path), "source",
                                 wire_from_string(*file)),
                       checkout, 0);
    }
    return file_batch_finish(&batch);
}

const struct command assign_command = {
    .name = "assign",
    .synopsis = "PROJECT FILE...",
    .summary = "Give handoffs a project, by its folder or its name.",
    .run = run,
};
