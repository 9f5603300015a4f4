/* batonfs import: copies handoffs in from elsewhere, and leaves the originals. */
#include <sys/stat.h>
#include <unistd.h>

#include "fs/daemon/launch.h"
#include "fs/handoffs/format/title.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/os/fs.h"
#include "store/os/mountinfo.h"
#include "store/plain/file.h"
#include "tools/cli/file_batch.h"
#include "tools/cli/path_arg.h"
#include "tools/cli/project_arg.h"
#include "tools/cli/whole_file.h"

struct importer {
    struct file_batch batch;
    const struct paths *paths;
    char *folder;                    /* the real handoffs folder */
    const struct checkout *checkout; /* from --project, or NULL */
};

/* A file from a plain copy or an export says which checkout it was written in. */
static struct checkout *recorded_checkout(const struct paths *paths, const char *path)
{
    g_autofree char *root = fs_get_attribute(path, PLAIN_LABEL_PREFIX "root");

    if (!root || *root != '/')
        return NULL;
    return project_arg_of_folder(paths, root);
}

static struct checkout *labelled_checkout(const struct paths *paths, GBytes *text)
{
    g_autofree char *label = handoff_labelled_project(text);
    g_autofree char *folder = label ? paths_expand(paths, label) : NULL;

    return folder ? project_arg_of_folder(paths, folder) : NULL;
}

/* Any folder counts as a project, but Downloads is not what the handoff is about. */
static struct checkout *repository_around(const struct paths *paths, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(Checkout) checkout = project_arg_of_folder(paths, parent);

    return checkout && checkout->is_git ? g_steal_pointer(&checkout) : NULL;
}

static struct checkout *guess_checkout(const struct paths *paths, const char *path, GBytes *text)
{
    struct checkout *checkout = recorded_checkout(paths, path);

    if (!checkout)
        checkout = labelled_checkout(paths, text);
    if (!checkout)
        checkout = repository_around(paths, path);
    return checkout ? checkout : project_arg_of_folder(paths, ".");
}

static gboolean check_source(const struct importer *importer, const char *path, struct stat *info,
                             GError **error)
{
    if (path_below(path, importer->folder))
        return failure(error, EINVAL,
                       "it is among the handoffs already; `batonfs assign` gives it a project");
    /* Reading it would take what it shows. */
    if (g_ascii_strcasecmp(path_name(path), "latest.md") == 0 && mountinfo_is_inside(path))
        return failure(error, EINVAL, "it is generated; import the handoffs beside it");
    if (stat(path, info) != 0)
        return failure(error, errno, "%s", g_strerror(errno));
    if (S_ISDIR(info->st_mode))
        return failure(error, EISDIR, "it is a folder; name the files in it, as in FOLDER/*.md");
    return S_ISREG(info->st_mode) || failure(error, EINVAL, "it is not a regular file");
}

/* Returns the name of a copy in the data folder. */
static char *stage(const struct paths *paths, GBytes *text, GError **error)
{
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *name = g_strconcat(STAGED_PREFIX, id, NULL);
    g_autofree char *path = path_join(paths->data_dir, name);

    if (whole_file_write(path, text, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return g_steal_pointer(&name);
    unlink(path);
    return NULL;
}

static gboolean import_file(struct importer *importer, const char *file, GError **error)
{
    g_autofree char *path = path_arg_resolve(importer->paths, file, error);
    struct stat info;
    g_autoptr(GBytes) text =
        path && check_source(importer, path, &info, error) ? whole_file_read(path, error) : NULL;
    g_autofree char *staged = text ? stage(importer->paths, text, error) : NULL;

    if (!staged)
        return FALSE;

    g_autoptr(Checkout) guess =
        importer->checkout ? NULL : guess_checkout(importer->paths, path, text);
    json_int_t mtime =
        CLAMP(info.st_mtim.tv_sec, 0, time_now() / SECOND) * SECOND + info.st_mtim.tv_nsec;
    file_batch_add(&importer->batch,
                   json_pack("{s:o, s:o, s:o, s:I}", "path", wire_from_string(importer->folder),
                             "source", wire_from_string(path), "staged", wire_from_string(staged),
                             "mtime", mtime),
                   importer->checkout ? importer->checkout : guess, g_bytes_get_size(text));
    return TRUE;
}

static int import_all(const struct invocation *invocation, const struct settings *settings,
                      const struct checkout *checkout)
{
    g_autofree char *folder = paths_resolve_partly(settings->handoffs_folder);
    struct importer importer = {.paths = invocation->paths, .folder = folder, .checkout = checkout};

    file_batch_init(&importer.batch, invocation, "Imported");
    for (char **file = invocation->operands; *file; file++) {
        g_autoptr(GError) error = NULL;

        if (!import_file(&importer, *file, &error))
            file_batch_refuse(&importer.batch, *file, error);
    }
    return file_batch_finish(&importer.batch);
}

static int run(struct invocation *invocation)
{
    g_autofree char *project = NULL;
    const GOptionEntry options[] = {
        {"project", 0, 0, G_OPTION_ARG_FILENAME, &project,
         "The project that they are for, by its folder or its name", "PROJECT"},
        COMMAND_JSON_OPTION(invocation),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;

    if (!command_parse(invocation, options, G_MAXUINT))
        return EXIT_USAGE;
    if (invocation->count == 0)
        return command_misused(invocation, "give the files to import");

    g_autoptr(Settings) settings = settings_load(invocation->paths, &error);
    g_autoptr(Checkout) checkout =
        settings && project ? project_arg_parse(invocation->paths, project, &error) : NULL;
    if (!settings || error || !launch_make_folders(settings, &error))
        return command_failed(error);
    return import_all(invocation, settings, checkout);
}

const struct command import_command = {
    .name = "import",
    .synopsis = "FILE... [--project PROJECT]",
    .summary = "Copy in handoffs from elsewhere, such as a context-handoff.md.",
    .run = run,
};
