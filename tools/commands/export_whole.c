/* batonfs export --whole: each memory folder's index, unpaged, as one file. */
#include <sys/stat.h>

#include "fs/memory/index.h"
#include "store/base/bytes.h"
#include "store/base/path.h"
#include "store/text/utf8.h"
#include "tools/cli/whole_file.h"
#include "tools/commands/export.h"

#define STEM_BYTES 230 /* leaves room in a name for a number, ".md" and a temporary's suffix */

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

int export_whole(const struct invocation *invocation, struct engine *snapshot, const char *target,
                 json_t *told)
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
