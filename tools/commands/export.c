/*
 * batonfs export: writes from one snapshot of the store, so a mount can go on changing and its
 * server is not held up.
 */
#include <sys/stat.h>
#include <unistd.h>

#include "fs/memory/index.h"
#include "fs/mirror/export.h"
#include "fs/mounts/snapshot.h"
#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/os/mountinfo.h"
#include "store/text/utf8.h"
#include "tools/cli/command.h"
#include "tools/cli/say.h"
#include "tools/cli/terminal.h"
#include "tools/cli/whole_file.h"

#define STEM_BYTES 230 /* leaves room in a name for a number, ".md" and a temporary's suffix */

struct exporter {
    struct engine *snapshot;
    const char *target;
    char *workplace; /* where the files are written: `target`, or a folder that becomes it */
    json_t *told;
    gint files;
};

static char *path_in_export(const struct settings *settings, const struct served_folder *folder)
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
    g_autofree char *inside = path_in_export(exporter->snapshot->settings, folder);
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

/* Every folder, laid out as under ~/.claude. Adds what it wrote to `told`, for --json. */
static int export_copy(const struct invocation *invocation, struct engine *snapshot,
                       const char *target, json_t *told)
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

/* "projects/-work-app/memory" gives "work-app", and "agent-memory/reviewer" "agent-reviewer". */
static char *stem_for(const char *folder)
{
    g_autofree char *parent = path_parent(folder);
    const char *name = path_name(strcmp(path_name(folder), "memory") == 0 ? parent : folder);

    name += strspn(name, "-.");
    if (!*name)
        name = "memory";
    return g_strdup_printf("%s%.*s", strcmp(path_name(parent), "agent-memory") == 0 ? "agent-" : "",
                           (int)text_cut(name, strlen(name), STEM_BYTES), name);
}

/* The name is added to `taken`, which owns it. */
static const char *choose_name(const char *folder, GHashTable *taken)
{
    g_autofree char *stem = stem_for(folder);
    char *name = NULL;

    for (guint number = 1; !name || g_hash_table_contains(taken, name); number++)
        text_replace(&name, path_numbered(stem, number, ".md"));
    g_hash_table_add(taken, name);
    return name;
}

/* A file that is there already may be anything of the user's. */
static gboolean write_new(const char *path, GBytes *index, GError **error)
{
    struct stat found;

    if (lstat(path, &found) != 0)
        return whole_file_write(path, index, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);

    g_autoptr(GBytes) present = S_ISREG(found.st_mode) ? whole_file_read(path, NULL) : NULL;
    return (present && g_bytes_equal(present, index)) ||
           failure(error, EEXIST, "%s is in the way; remove it, or name another folder", path);
}

static gboolean export_folder(const struct invocation *invocation,
                              const struct served_folder *folder, const char *target,
                              GHashTable *taken, json_t *told, GError **error)
{
    g_autoptr(GBytes) index = index_whole_text(folder->tree, error);
    if (!index || g_bytes_get_size(index) == 0)
        return index != NULL;

    g_autofree char *path = path_join(target, choose_name(folder->path, taken));
    if (!write_new(path, index, error))
        return FALSE;

    g_autofree char *shown = paths_show(invocation->paths, folder->path);
    g_autofree char *shown_path = paths_show(invocation->paths, path);
    command_say(invocation, "%s: the index of %s", shown_path, shown);
    json_array_append_new(told, json_pack("{s:o, s:o, s:i}", "source", wire_from_text(folder->path),
                                          "path", wire_from_text(path), "files", 1));
    return TRUE;
}

/* The same for --whole: each memory folder's index, unpaged, as one file. */
static int export_whole(const struct invocation *invocation, struct engine *snapshot,
                        const char *target, json_t *told)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int status = EXIT_SUCCESS;

    if (g_mkdir_with_parents(target, 0700) != 0) {
        error_set_errno(&error, "cannot make %s", target);
        return command_failed(error);
    }
    for (guint i = 0; i < snapshot->folders->len; i++) {
        const struct served_folder *folder = snapshot->folders->pdata[i];

        if (folder->kind == FOLDER_MEMORY && folder->needed && !folder->failure &&
            !export_folder(invocation, folder, target, taken, told, &error))
            status = command_failed(error);
        g_clear_error(&error);
    }
    if (status == EXIT_SUCCESS && g_hash_table_size(taken) == 0)
        command_say(invocation, "No memory folder has an index.");
    return status;
}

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
