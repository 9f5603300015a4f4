/* batonfs export DIR: every folder, laid out as under ~/.claude. */
#include <unistd.h>

#include "fs/mirror/export.h"
#include "store/base/path.h"
#include "tools/cli/terminal.h"
#include "tools/cli/wording.h"
#include "tools/commands/export.h"

struct exporter {
    struct engine *snapshot;
    const char *target;
    char *workplace; /* where the files are written: `target`, or a folder that becomes it */
    json_t *told;
    gint files;
};

static char *place_in_export(const struct settings *settings, const struct served_folder *folder)
{
    g_autofree char *handoffs = paths_resolve_partly(settings->handoffs_folder);
    const char *in_client = path_below(folder->path, settings->paths->client_dir);

    if (g_str_equal(folder->path, handoffs))
        return g_strdup("handoffs");
    if (in_client &&
        (g_str_has_prefix(in_client, "projects/") || g_str_has_prefix(in_client, "agent-memory/")))
        return g_strdup(in_client);
    return g_strconcat("elsewhere", folder->path, NULL);
}

static gboolean write_folder(struct exporter *exporter, const struct served_folder *folder,
                             GError **error)
{
    g_autofree char *inside = place_in_export(exporter->snapshot->settings, folder);
    g_autofree char *path = path_join(exporter->workplace, inside);
    g_autofree char *final = path_join(exporter->target, inside);
    gint before = g_atomic_int_get(&exporter->files);

    if (g_mkdir_with_parents(path, 0700) != 0)
        return failure_errno(error, "cannot make %s", path);
    if (!mirror_export_write(exporter->snapshot->context.db, folder->tree, path, &exporter->files,
                             error))
        return FALSE;
    json_array_append_new(exporter->told,
                          json_pack("{s:o, s:o, s:i}", "source", wire_from_text(folder->path),
                                    "path", wire_from_text(final), "files",
                                    g_atomic_int_get(&exporter->files) - before));
    return TRUE;
}

static char *describe_progress(gpointer files)
{
    g_autofree char *number = say_number(g_atomic_int_get((gint *)files));

    return g_strconcat(number, " files", NULL);
}

static gboolean write_all(struct exporter *exporter, GError **error)
{
    g_autoptr(Progress) progress = progress_start("Exporting", describe_progress, &exporter->files);
    GPtrArray *folders = exporter->snapshot->folders;

    for (guint i = 0; i < folders->len; i++) {
        const struct served_folder *folder = folders->pdata[i];

        if (folder->needed && folder->tree && !write_folder(exporter, folder, error))
            return FALSE;
    }
    return TRUE;
}

/* Older files among the new would not be one moment's copy, and are not ours to delete. */
static char *make_workplace(const char *target, GError **error)
{
    g_autoptr(GDir) existing = g_dir_open(target, 0, NULL);
    g_autofree char *parent = g_path_get_dirname(target);
    g_autofree char *partial = g_strconcat(target, ".partial-XXXXXX", NULL);

    if (existing && !g_dir_read_name(existing))
        return g_strdup(target);
    if (access(target, F_OK) == 0)
        error_set(error, EEXIST, "%s is in the way; name a new or empty folder", target);
    else if (g_mkdir_with_parents(parent, 0700) != 0 || !g_mkdtemp(partial))
        error_set_errno(error, "cannot make %s", target);
    else
        return g_steal_pointer(&partial);
    return NULL;
}

static gboolean put_in_place(const struct exporter *exporter, GError **error)
{
    return g_str_equal(exporter->workplace, exporter->target) ||
           rename(exporter->workplace, exporter->target) == 0 ||
           failure_errno(error, "cannot make %s", exporter->target);
}

int export_copy(const struct invocation *invocation, struct engine *snapshot, const char *target,
                json_t *told)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *workplace = make_workplace(target, &error);
    struct exporter exporter = {snapshot, target, workplace, told, 0};

    if (!workplace)
        return command_failed(error);
    if (!write_all(&exporter, &error) || !put_in_place(&exporter, &error)) {
        json_array_clear(told);
        command_warn("%s. An unfinished export is left in %s", error->message, workplace);
        return EXIT_FAILURE;
    }

    g_autofree char *files = say_count(exporter.files, "file");
    g_autofree char *folders = say_count((gint64)json_array_size(told), "folder");
    g_autofree char *shown = paths_show(invocation->paths, target);
    command_say(invocation, "Exported %s from %s to %s", files, folders, shown);
    return EXIT_SUCCESS;
}
