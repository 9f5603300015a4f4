#include "fs/server/whereabouts.h"

#include "store/db/plain.h"

static gboolean is_found(const struct scan *scan, const char *path)
{
    for (guint i = 0; i < scan->findings->len; i++)
        if (g_str_equal(((struct scan_finding *)scan->findings->pdata[i])->path, path))
            return TRUE;
    return FALSE;
}

static const struct folder *folder_at(GPtrArray *folders, const char *path)
{
    for (guint i = 0; i < folders->len; i++)
        if (g_str_equal(((struct folder *)folders->pdata[i])->path, path))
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

/*
 * Takes out of `gone` the folder that has moved here: the one that knows most of the samples, at
 * least half, and more than any folder that was here before.
 */
static gboolean follow(struct db *db, const struct scan_finding *finding, GPtrArray *gone,
                       GError **error)
{
    struct db_folder *best = NULL;
    guint most, count;
    gint64 own;

    if (!db_folder_find(db, finding->path, &own, error) ||
        !count_known(db, finding, own, &most, error))
        return FALSE;
    for (guint i = 0; i < gone->len && most < finding->samples->len; i++) {
        struct db_folder *record = gone->pdata[i];

        if (!count_known(db, finding, record->id, &count, error))
            return FALSE;
        if (record->kind == finding->kind && count > most && 2 * count >= finding->samples->len) {
            best = record;
            most = count;
        }
    }
    if (!best)
        return TRUE;
    g_ptr_array_remove(gone, best);
    return db_folder_move(db, best->id, finding->path, error);
}

gboolean whereabouts_update(struct db *db, const struct scan *scan, GPtrArray *folders,
                            GError **error)
{
    g_autoptr(GPtrArray) records = db_folder_list(db, error);
    g_autoptr(GPtrArray) gone = g_ptr_array_new();

    if (!records)
        return FALSE;
    for (guint i = 0; i < records->len; i++) {
        struct db_folder *record = records->pdata[i];
        const struct folder *folder = folder_at(folders, record->path);

        if (!is_found(scan, record->path) && !(folder && (folder->mirror || folder->holds)))
            g_ptr_array_add(gone, record);
    }
    for (guint i = 0; gone->len > 0 && i < scan->findings->len; i++) {
        const struct scan_finding *finding = scan->findings->pdata[i];

        if (!folder_at(folders, finding->path) && !follow(db, finding, gone, error))
            return FALSE;
    }
    for (guint i = 0; i < gone->len; i++)
        if (!db_plain_forget_root(db, ((struct db_folder *)gone->pdata[i])->id, error))
            return FALSE;
    return TRUE;
}
