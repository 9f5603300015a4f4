#include "fs/mounts/named_folders.h"

#include "fs/core/tree.h"
#include "store/base/path.h"
#include "store/db/folder.h"

/* `path` is NULL for none. If the store fails, the next caller from there tries again. */
static gboolean set(GHashTable **table, struct db *db, const char *project, const char *path)
{
    g_autoptr(GError) error = NULL;

    if (g_strcmp0(g_hash_table_lookup(*table, project), path) == 0)
        return FALSE;

    GHashTable *changed =
        db_folder_set_named(db, project, path, &error) ? db_folder_list_named(db, &error) : NULL;
    if (!changed) {
        g_warning("cannot record the memory folder of %s: %s", project, error->message);
        return FALSE;
    }
    g_hash_table_unref(*table);
    *table = changed;
    return TRUE;
}

gboolean named_folders_learn(GHashTable **table, struct db *db, const struct paths *paths,
                             const struct checkout *checkout)
{
    if (!checkout->named_in)
        return FALSE;

    g_autofree char *path =
        checkout->named_memory ? paths_expand(paths, checkout->named_memory) : NULL;
    gboolean changed = set(table, db, checkout->named_in, path);

    /* Another folder's settings were read only because the main worktree's name none. */
    if (!g_str_equal(checkout->named_in, checkout->main_root))
        changed |= set(table, db, checkout->main_root, NULL);
    return changed;
}

/* Whether it has an index, or else nothing but Markdown, and perhaps git's files. */
static gboolean looks_like_memory(const char *path)
{
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    gboolean has_other = FALSE;

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (g_str_equal(name, INDEX_NAME))
            return TRUE;
        has_other |= !path_is_markdown(name) && !g_str_has_prefix(name, ".git");
    }
    return !has_other;
}

char *named_folders_refusal(const struct paths *paths, const char *project, const char *path)
{
    g_autofree char *shown = paths_show(paths, project);

    if (path_below(project, path))
        return g_strdup_printf("the settings of %s name it for memory, but it holds that project; "
                               "give autoMemoryDirectory a folder of its own",
                               shown);
    if (!looks_like_memory(path))
        return g_strdup_printf("the settings of %s name it for memory, but it has other files and "
                               "no " INDEX_NAME "; `add` under [memory] serves it all the same",
                               shown);
    return NULL;
}
