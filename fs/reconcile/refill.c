#include "fs/reconcile/refill.h"

/* What was last copied to a folder, without its root. */
struct copied {
    guint count;
    gint64 newest;      /* the latest ctime */
    GHashTable *mtimes; /* a set, by which a file is known under any name */
};

static struct copied sum_up(GHashTable *known)
{
    struct copied copied = {.mtimes = g_hash_table_new(g_int64_hash, g_int64_equal)};
    GHashTableIter iter;
    gpointer value;

    g_hash_table_iter_init(&iter, known);
    while (g_hash_table_iter_next(&iter, NULL, &value)) {
        struct db_plain *row = value;

        if (!*row->path || !row->copied.mode)
            continue;
        copied.count++;
        copied.newest = MAX(copied.newest, MAX(row->disk_ctime, row->disk_mtime));
        g_hash_table_add(copied.mtimes, &row->disk_mtime);
    }
    return copied;
}

/*
 * It is empty. Or the store was put back from a backup, and all that the folder holds is new: an
 * agent has been there before the mount.
 */
static gboolean was_emptied(const struct site *site, GHashTable *known, GPtrArray *findings)
{
    struct copied copied = sum_up(known);
    g_autoptr(GHashTable) mtimes = copied.mtimes;
    gboolean is_restored = db_born(site->db) > copied.newest;
    guint lost = 0;

    for (guint i = 0; i < findings->len; i++) {
        const struct finding *finding = findings->pdata[i];
        const struct plain_stat *stat = &finding->file.stat;
        const struct db_plain *row = g_hash_table_lookup(known, finding->path);

        if (!*finding->path)
            continue;
        if (stat->mode && (!is_restored || g_hash_table_contains(mtimes, &stat->mtime)))
            return FALSE;
        lost += row && row->copied.mode;
    }
    return lost > 0 && lost == copied.count;
}

gboolean refill_if_emptied(struct site *site, GHashTable *known, GPtrArray *findings,
                           GError **error)
{
    const struct db_plain *root = g_hash_table_lookup(known, "");

    /* A folder that was removed stays so, and this is another. */
    if (!root->copied.mode || !was_emptied(site, known, findings))
        return TRUE;
    if (!site->dry_run)
        g_message("%s has none of its files, so it is refilled from the store", site->path);
    return db_begin(site->db, DB_RELAXED, error) &&
           db_end(site->db, db_plain_forget_copies(site->db, site->id, error), error);
}
