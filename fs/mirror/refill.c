#include "fs/mirror/refill.h"

static gboolean was_copied(const struct db_plain *row)
{
    return row && *row->path && row->copied.mode;
}

/*
 * Whether nothing that was copied to the folder is still there, even under another name: a file is
 * known by its mtime. `*has_others` is whether anything else is.
 */
static gboolean has_lost_all(GHashTable *known, GPtrArray *findings, gboolean *has_others)
{
    g_autoptr(GHashTable) mtimes = g_hash_table_new(g_int64_hash, g_int64_equal);
    guint copied = 0, lost = 0;
    GHashTableIter iter;
    gpointer row;

    g_hash_table_iter_init(&iter, known);
    while (g_hash_table_iter_next(&iter, NULL, &row)) {
        if (was_copied(row)) {
            g_hash_table_add(mtimes, &((struct db_plain *)row)->disk_mtime);
            copied++;
        }
    }
    for (guint i = 0; i < findings->len; i++) {
        const struct finding *finding = findings->pdata[i];
        gboolean is_there = *finding->path && finding->file.stat.mode;

        if (is_there && g_hash_table_contains(mtimes, &finding->file.stat.mtime))
            return FALSE;
        *has_others |= is_there;
        lost += was_copied(g_hash_table_lookup(known, finding->path)) ? 1 : 0;
    }
    return copied > 0 && lost == copied;
}

gboolean refill_if_emptied(struct mirror_state *mirror, GHashTable *known, GPtrArray *findings,
                           GError **error)
{
    const struct db_plain *root = g_hash_table_lookup(known, "");
    gboolean has_others = FALSE, is_from_backup;

    /* With no root, the folder was removed, and this is another. */
    if (!root->copied.mode || !has_lost_all(known, findings, &has_others))
        return TRUE;
    if (!db_folder_is_from_backup(mirror->db, mirror->id, &is_from_backup, error))
        return FALSE;
    /* After a backup was put back, an agent may have come before the mount. */
    if (has_others && !is_from_backup)
        return TRUE;
    if (!mirror->dry_run)
        g_message("%s has none of its files, so it is refilled from the store", mirror->path);
    return db_begin(mirror->db, DB_RELAXED, error) &&
           db_end(mirror->db, db_plain_forget_copies(mirror->db, mirror->id, error), error);
}
