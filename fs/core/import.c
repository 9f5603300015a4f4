/* What every change from the plain copy goes through, before the rules of its folder. */
#include "fs/core/files.h"

/* A document stays one under its new name. */
static char *name_beside(const struct tree_call *call, const char *path, GError **error)
{
    gsize length = strlen(path) - (path_is_document(path) ? strlen(".md") : 0);
    g_autofree char *stem = g_strndup(path, length);

    return files_free_name(call, stem, path + length, error);
}

/* The disk has a folder where the tree has a file. What the disk never had is moved aside. */
static gboolean clear_file(const struct tree_call *call, struct db_entry *file, GBytes *copied,
                           GError **error)
{
    g_autoptr(GBytes) bytes = files_read(call, file, error);

    if (!bytes)
        return FALSE;
    if (file->role == ROLE_PAGE || (copied && g_bytes_equal(bytes, copied)))
        return files_delete(call, file, error);

    g_autofree char *name = name_beside(call, file->path, error);
    return name && files_move(call, file, name, error);
}

/* The disk has a file where the tree has a folder with files in it. Both are kept. */
static gboolean import_beside(const struct tree_call *call, const struct tree_import *change,
                              GError **error)
{
    g_autofree char *name = name_beside(call, change->path, error);
    struct tree_import renamed = *change;

    renamed.path = name;
    renamed.base = NULL;
    return name && call->folder->rules->import(call, &renamed, error);
}

/* The disk has no folder where the tree has one, which stays while it holds files. */
static gboolean import_over_folder(const struct tree_call *call, const struct db_entry *folder,
                                   const struct tree_import *change, GError **error)
{
    gboolean stays;

    if (!db_entry_has_children(call_db(call), folder->folder, folder->path, &stays, error) ||
        (!stays && !files_delete(call, folder, error)))
        return FALSE;
    return !change->mode ||
           (stays ? import_beside : call->folder->rules->import)(call, change, error);
}

static gboolean changes_only_attributes(const struct tree_import *change,
                                        const struct db_entry *entry)
{
    return change->base && change->content && g_bytes_equal(change->base, change->content) &&
           (!entry || (entry->mode & S_IFMT) == (change->mode & S_IFMT));
}

gboolean tree_import(struct tree_folder *folder, const struct tree_import *change, gint64 now,
                     GError **error)
{
    struct tree_call call = tree_own_call(folder, now);
    struct tree_attributes attributes = {change->mode, change->mtime};
    g_autoptr(DbEntry) entry = NULL;

    if (!files_find(&call, change->path, &entry, error))
        return FALSE;
    if (!change->mode && (!entry || !*change->path))
        return TRUE;
    if (changes_only_attributes(change, entry))
        return !entry || folder->rules->set_attributes(&call, change->path, attributes, error);
    if (entry && S_ISDIR(entry->mode) && !S_ISDIR(change->mode))
        return import_over_folder(&call, entry, change, error);
    if (entry && !S_ISDIR(entry->mode) && S_ISDIR(change->mode) &&
        !clear_file(&call, entry, change->base, error))
        return FALSE;
    return folder->rules->import(&call, change, error);
}

gboolean tree_import_finish(struct tree_folder *folder, gint64 now, GError **error)
{
    struct tree_call call = tree_own_call(folder, now);
    struct db *db = folder->tree->db;

    return db_begin(db, DB_DURABLE, error) &&
           db_end(db, folder->rules->finish_import(&call, error), error);
}
