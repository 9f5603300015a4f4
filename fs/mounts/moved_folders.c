#include "fs/mounts/moved_folders.h"

#include "store/base/path.h"
#include "store/db/plain.h"

static gboolean is_found(const struct scan *scan, const char *path)
{
    for (guint i = 0; i < scan->findings->len; i++)
        if (g_str_equal(((struct scan_finding *)scan->findings->pdata[i])->path, path))
            return TRUE;
    return FALSE;
}

static const struct served_folder *folder_at(GPtrArray *folders, const char *path)
{
    for (guint i = 0; i < folders->len; i++)
        if (g_str_equal(((struct served_folder *)folders->pdata[i])->path, path))
            return folders->pdata[i];
    return NULL;
}

/* How many of the finding's samples are as they were last copied to the folder with this id. */
static gboolean count_known(struct db *db, const struct scan_finding *finding, gint64 id,
                            guint *count, GError **error)
{
    *count = 0;
    for (guint i = 0; i < finding->samples->len; i++) {
        const struct scan_sample *sample = &g_array_index(finding->samples, struct scan_sample, i);
        g_autoptr(DbPlain) row = db_plain_get(db, id, sample->name, error);

        if (!row)
            return FALSE;
        *count += row->copied.mode == sample->stat.mode && row->disk_size == sample->stat.size &&
                  row->disk_mtime == sample->stat.mtime;
    }
    return TRUE;
}

/* The one that knows most of the samples: at least half, and more than the folder `own` does. */
static gboolean find_by_files(struct db *db, const struct scan_finding *finding, gint64 own,
                              GPtrArray *gone, struct db_folder **found, GError **error)
{
    guint most, count;

    if (!count_known(db, finding, own, &most, error))
        return FALSE;
    for (guint i = 0; i < gone->len && most < finding->samples->len; i++) {
        struct db_folder *record = gone->pdata[i];

        if (!count_known(db, finding, record->id, &count, error))
            return FALSE;
        if (record->kind == finding->kind && count > most && 2 * count >= finding->samples->len) {
            *found = record;
            most = count;
        }
    }
    return TRUE;
}

/* A backup that is put back into another home has no files to know a folder by. */
static gboolean find_in_former_home(const struct folder_context *context,
                                    const struct scan_finding *finding, GPtrArray *gone,
                                    struct db_folder **found, GError **error)
{
    const char *home = context->paths->home;

    for (guint i = 0; path_below(finding->path, home) && !*found && i < gone->len; i++) {
        struct db_folder *record = gone->pdata[i];
        gboolean is_from_backup;

        if (record->kind != finding->kind || path_below(record->path, home) ||
            !g_str_has_suffix(record->path, finding->path + strlen(home)))
            continue;
        if (!db_folder_is_from_backup(context->db, record->id, &is_from_backup, error))
            return FALSE;
        *found = is_from_backup ? record : NULL;
    }
    return TRUE;
}

/* If one of `gone` is now the folder that was found, moves its records and takes it out. */
static gboolean follow(const struct folder_context *context, const struct scan_finding *finding,
                       GPtrArray *gone, GError **error)
{
    struct db_folder *found = NULL;
    gint64 own;

    if (!db_folder_find(context->db, finding->path, &own, error) ||
        !find_by_files(context->db, finding, own, gone, &found, error) ||
        (!own && !find_in_former_home(context, finding, gone, &found, error)))
        return FALSE;
    if (!found)
        return TRUE;
    g_ptr_array_remove(gone, found);
    return db_folder_move(context->db, found->id, finding->path, error);
}

gboolean moved_folders_update(const struct folder_context *context, const struct scan *scan,
                              GPtrArray *folders, GError **error)
{
    struct db *db = context->db;
    g_autoptr(GPtrArray) records = db_folder_list(db, error);
    g_autoptr(GPtrArray) gone = g_ptr_array_new();

    if (!records)
        return FALSE;
    for (guint i = 0; i < records->len; i++) {
        struct db_folder *record = records->pdata[i];
        const struct served_folder *folder = folder_at(folders, record->path);

        if (!is_found(scan, record->path) && !(folder && (folder->mirror || folder->holds)))
            g_ptr_array_add(gone, record);
    }
    for (guint i = 0; gone->len > 0 && i < scan->findings->len; i++) {
        const struct scan_finding *finding = scan->findings->pdata[i];

        if (!folder_at(folders, finding->path) && !follow(context, finding, gone, error))
            return FALSE;
    }
    for (guint i = 0; i < gone->len; i++)
        if (!db_plain_forget_root(db, ((struct db_folder *)gone->pdata[i])->id, error))
            return FALSE;
    return TRUE;
}
