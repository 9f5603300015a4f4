#include "fs/sync/removed_folders.h"

#include <unistd.h>

#include "store/base/path.h"
#include "store/db/sync.h"
#include "store/db/waiting.h"

static gboolean has_id(gconstpointer folder, gconstpointer id)
{
    return tree_folder_id(folder) == *(const gint64 *)id;
}

GPtrArray *sync_gone_new(const struct sync_state *site, GError **error)
{
    g_autoptr(GPtrArray) served = tree_served_folders(site->tree);
    GPtrArray *gone = db_shared_memory_folders(site->db, error);

    for (guint i = gone ? gone->len : 0; i-- > 0;)
        if (g_ptr_array_find_with_equal_func(
                served, &((const struct db_shared_folder *)gone->pdata[i])->id, has_id, NULL))
            g_ptr_array_remove_index(gone, i);
    return gone;
}

static gboolean is_missing(const char *path)
{
    return access(path, F_OK) != 0 && errno == ENOENT;
}

/* Where all projects went at once while nothing was mounted, the home was reset and is refilled. */
void sync_gone_look(GPtrArray *gone)
{
    for (guint i = gone->len; i-- > 0;) {
        const struct db_shared_folder *folder = gone->pdata[i];
        g_autofree char *project = path_parent(folder->path);
        g_autofree char *projects = path_parent(project);

        if (!is_missing(folder->path) || (folder->is_whole && is_missing(projects)))
            g_ptr_array_remove_index(gone, i);
    }
}

static gboolean has_path(gconstpointer folder, gconstpointer path)
{
    return g_strcmp0(((const struct db_shared_folder *)folder)->path, path) == 0;
}

gboolean sync_gone_has(GPtrArray *gone, const char *path)
{
    return g_ptr_array_find_with_equal_func(gone, path, has_path, NULL);
}

static gboolean is_listed(GPtrArray *shares, gint64 id, const char *prefix)
{
    for (guint i = 0; i < shares->len; i++) {
        const struct share *share = shares->pdata[i];

        if (share->id == id || (prefix && g_strcmp0(share->prefix, prefix) == 0))
            return TRUE;
    }
    return FALSE;
}

GPtrArray *sync_gone_list_shares(const struct sync_state *site, GPtrArray *gone, GError **error)
{
    g_autoptr(GPtrArray) shares = share_list(site, error);
    g_autoptr(GPtrArray) served = tree_served_folders(site->tree);

    for (guint i = 0; shares && i < served->len; i++) {
        gint64 id = tree_folder_id(served->pdata[i]);

        if (!is_listed(shares, id, NULL) && !db_waiting_clear(site->db, id, error))
            return NULL;
    }
    for (guint i = 0; shares && i < gone->len; i++) {
        const struct db_shared_folder *folder = gone->pdata[i];
        g_autofree char *prefix = share_prefix_of(site, folder->name);

        if (prefix && !is_listed(shares, folder->id, prefix))
            g_ptr_array_add(shares, g_memdup2(&(struct share){site, NULL, folder->id,
                                                              .prefix = g_steal_pointer(&prefix)},
                                              sizeof(struct share)));
        else if (!is_listed(shares, folder->id, NULL) &&
                 !db_waiting_clear(site->db, folder->id, error))
            return NULL;
    }
    return g_steal_pointer(&shares);
}
