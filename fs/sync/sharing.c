#include "fs/sync/sharing.h"

#include "fs/core/project_folders.h"
#include "fs/core/sessions.h"

static gboolean is_served(const struct tree *tree, const char *path)
{
    return tree->host.is_served(path, tree->host.data);
}

GPtrArray *tree_served_folders(struct tree *tree)
{
    GPtrArray *served = g_ptr_array_new();

    for (guint i = 0; i < tree->folders->len; i++)
        if (is_served(tree, tree_folder_path(tree->folders->pdata[i])))
            g_ptr_array_add(served, tree->folders->pdata[i]);
    return served;
}

gboolean tree_is_being_written(const struct tree_folder *folder, const char *path)
{
    const struct tree_host *host = &folder->tree->host;

    return host->is_being_written(folder->path, path, host->data);
}

const struct db_checkout *tree_find_owner(struct tree_folder *folder, GPtrArray *checkouts)
{
    const struct db_checkout *owner = NULL;

    for (guint i = 0; i < checkouts->len; i++) {
        const struct db_checkout *checkout = checkouts->pdata[i];

        if (!tree_is_memory_of(folder, checkout) ||
            (owner && g_str_equal(owner->project, checkout->project)))
            continue;
        /* Only a second claimant makes it worth looking at the disk. */
        if (!owner || !sessions_checkout_exists(folder->tree, owner))
            owner = checkout;
        else if (sessions_checkout_exists(folder->tree, checkout))
            return NULL;
    }
    return owner;
}

gboolean tree_serve_memory(struct tree *tree, const struct db_checkout *checkout,
                           tree_ready_func done, gpointer data)
{
    g_autofree char *path = tree_memory_path(tree, checkout);

    if (!path || is_served(tree, path) || !sessions_checkout_exists(tree, checkout))
        return FALSE;
    tree->host.serve_memory(checkout->main_root, done, data, tree->host.data);
    return TRUE;
}
