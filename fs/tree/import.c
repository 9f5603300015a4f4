/* What every change from the plain copy goes through, before the rules of its folder. */
#include "fs/tree/files.h"
#include "fs/tree/latest.h"

enum tree_admission tree_admit(const struct tree_folder *folder, const char *path, guint32 mode,
                               GError **error)
{
    if (path_is_baton(path)) {
        error_set(error, EEXIST, "%s: batonfs needs this name; rename it", path);
        return TREE_REFUSE;
    }
    if (S_ISREG(mode) || !folder->rules->is_reserved(path))
        return TREE_ADMIT;
    if (S_ISLNK(mode) && latest_is_name(path))
        return TREE_IGNORE;
    error_set(error, EEXIST, "%s: batonfs generates this name; make it a regular file or rename it",
              path);
    return TREE_REFUSE;
}

/* Deletes what a change of type replaces. A folder stays while it holds files, and says so. */
static gboolean clear_way(const struct tree_call *call, const struct db_entry *entry,
                          gboolean *stays, GError **error)
{
    *stays = FALSE;
    if (S_ISDIR(entry->mode) &&
        !db_entry_has_children(call_db(call), entry->folder, entry->path, stays, error))
        return FALSE;
    return *stays || files_delete(call, entry, error);
}

/* The disk has a file where the tree has a folder with files in it. Both are kept. */
static gboolean import_beside(const struct tree_call *call, const struct tree_import *change,
                              GError **error)
{
    g_autofree char *name = files_free_name(call, change->path, "", error);
    struct tree_import renamed = *change;

    renamed.path = name;
    renamed.base = NULL;
    return name && call->folder->rules->import(call, &renamed, error);
}

gboolean tree_import(struct tree_folder *folder, const struct tree_import *change, gint64 now,
                     GError **error)
{
    struct tree_call call = tree_own_call(folder, now);
    g_autoptr(DbEntry) entry = NULL;
    gboolean stays = FALSE;

    if (!files_find(&call, change->path, &entry, error))
        return FALSE;
    if (!change->mode && (!entry || !*change->path))
        return TRUE;
    if (entry && S_ISDIR(entry->mode) != S_ISDIR(change->mode)) {
        if ((S_ISDIR(entry->mode) || change->mode) && !clear_way(&call, entry, &stays, error))
            return FALSE;
        if (S_ISDIR(entry->mode) && !change->mode)
            return TRUE;
    } else if (change->base && change->content && g_bytes_equal(change->base, change->content) &&
               (!entry || (entry->mode & S_IFMT) == (change->mode & S_IFMT))) {
        return !entry || folder->rules->set_attributes(
                             &call, change->path,
                             (struct tree_attributes){change->mode, change->mtime}, error);
    }
    return stays ? import_beside(&call, change, error)
                 : folder->rules->import(&call, change, error);
}

gboolean tree_import_finish(struct tree_folder *folder, gint64 now, GError **error)
{
    struct tree_call call = tree_own_call(folder, now);
    struct db *db = folder->tree->db;

    return db_begin(db, DB_DURABLE, error) &&
           db_end(db, folder->rules->finish_import(&call, error), error);
}
