/* batonfs export --whole: each memory folder's index, unpaged, as one file. */
#include "command.h"
#include "fs/server/mountinfo.h"
#include "store/base/bytes.h"
#include "store/base/path.h"

#define STEM_BYTES 230 /* leaves room in a name for a number, ".md" and a temporary's suffix */

/* "projects/-work-app/memory" gives "work-app", and "agent-memory/reviewer" "agent-reviewer". */
static char *stem_for(const char *folder)
{
    g_autofree char *parent = path_parent(folder);
    const char *name = path_name(strcmp(path_name(folder), "memory") == 0 ? parent : folder);

    name += strspn(name, "-.");
    return g_strdup_printf("%s%.*s", strcmp(path_name(parent), "agent-memory") == 0 ? "agent-" : "",
                           STEM_BYTES, *name ? name : "memory");
}

/* The name is added to `taken`, which owns it. */
static const char *choose_name(const char *folder, GHashTable *taken)
{
    g_autofree char *stem = stem_for(folder);
    char *name = g_strconcat(stem, ".md", NULL);

    for (guint number = 2; g_hash_table_contains(taken, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%u.md", stem, number);
    }
    g_hash_table_add(taken, name);
    return name;
}

static gboolean export_folder(const struct invocation *invocation, const json_t *folder,
                              const char *target, GHashTable *taken, GError **error)
{
    g_autofree char *shown = command_show_folder(invocation, folder);
    g_autofree char *source = wire_get_string(folder, "path");
    g_autoptr(GBytes) index = wire_get_bytes(folder, "index");
    gsize size;
    const char *text = bytes_data(index, &size);

    if (wire_get_flag(folder, "failed"))
        return failure(error, EIO, "%s: %s", shown, wire_get_text(folder, "problem"));
    if (size == 0)
        return TRUE;

    g_autofree char *path = g_build_filename(target, choose_name(source, taken), NULL);
    if (!g_file_set_contents_full(path, text, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                  error))
        return FALSE;
    g_autofree char *shown_path = paths_show(invocation->paths, path);
    command_print("%s: the index of %s", shown_path, shown);
    return TRUE;
}

/* The files would become topics or handoffs there. */
static gboolean check_target(const char *target, const json_t *reply, GError **error)
{
    g_autoptr(GPtrArray) mounts = mountinfo_read();
    g_auto(GStrv) mounted = mountinfo_paths(mounts, NULL);
    gboolean inside = FALSE;
    const json_t *folder;
    size_t i;

    for (char **path = mounted; *path; path++)
        inside |= path_below(target, *path) != NULL;
    json_array_foreach (json_object_get(reply, "folders"), i, folder) {
        g_autofree char *path = wire_get_string(folder, "path");

        inside |= path_below(target, path) != NULL;
    }
    if (inside)
        return failure(error, EINVAL, "%s is inside a folder that batonfs mounts; choose another",
                       target);
    return TRUE;
}

static int export_all(const struct invocation *invocation, const char *target)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = ask_new_request("export");
    g_autoptr(json_t) reply = ask_scratch(invocation->paths, request, &error);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int status = EXIT_SUCCESS;
    const json_t *folder;
    size_t i;

    if (!reply || !check_target(target, reply, &error))
        return command_failed(error);
    if (g_mkdir_with_parents(target, 0700) != 0) {
        error_set_errno(&error, "cannot make %s", target);
        return command_failed(error);
    }
    json_array_foreach (json_object_get(reply, "folders"), i, folder) {
        if (!export_folder(invocation, folder, target, taken, &error))
            status = command_failed(error);
        g_clear_error(&error);
    }
    if (status == EXIT_SUCCESS && g_hash_table_size(taken) == 0)
        puts("No memory folder has an index.");
    return status;
}

static int run(struct invocation *invocation)
{
    gboolean whole = FALSE;
    const GOptionEntry options[] = {
        {"whole", 0, 0, G_OPTION_ARG_NONE, &whole, "Join each index with its pages", NULL},
        G_OPTION_ENTRY_NULL,
    };

    if (!command_parse(invocation, options, 1))
        return EXIT_USAGE;
    if (!whole || invocation->count == 0 || !*invocation->operands[0])
        return command_misused(invocation, "give --whole and a folder to write to");

    g_autofree char *target = paths_resolve_partly(invocation->operands[0]);
    return export_all(invocation, target);
}

const struct command export_command = {
    .name = "export",
    .synopsis = "--whole DIR",
    .summary = "Write every memory index with all its notes, one file for each folder.",
    .run = run,
};
