#include "fs/mirror/state.h"

#include "store/base/path.h"
#include "store/db/content.h"

GError *mirror_state_error(const struct mirror_state *mirror, const char *path, const GError *cause)
{
    g_autofree char *whole = path_join(mirror->path, path);

    return g_error_new(cause->domain, cause->code, "%s %s", whole, cause->message);
}

gboolean mirror_state_agree(const struct mirror_state *mirror, const struct db_plain_state *a,
                            const struct db_plain_state *b, gboolean *agree, GError **error)
{
    *agree = a->mode == b->mode;
    if (!*agree || a->content == b->content)
        return TRUE;

    g_autoptr(GBytes) first = db_content_get(mirror->db, a->content, error);
    g_autoptr(GBytes) second = first ? db_content_get(mirror->db, b->content, error) : NULL;
    *agree = second && g_bytes_equal(first, second);
    return second != NULL;
}

struct plain_stat mirror_state_signature(const struct db_plain *row)
{
    return (struct plain_stat){row->copied.mode, row->disk_inode, row->disk_size, row->disk_mtime,
                               row->disk_ctime};
}

void mirror_state_set_copied(struct db_plain *row, struct db_plain_state state,
                             const struct plain_stat *signature)
{
    row->copied = state;
    row->disk_inode = signature->inode;
    row->disk_size = signature->size;
    row->disk_mtime = signature->mtime;
    row->disk_ctime = signature->ctime;
    row->is_sending = FALSE;
}

GHashTable *path_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

gpointer path_table_above(GHashTable *table, const char *path)
{
    g_autofree char *above = g_strdup(path);
    gpointer value = NULL;

    while (*above && !value) {
        char *slash = strrchr(above, '/');

        *(slash ? slash : above) = '\0';
        value = g_hash_table_lookup(table, above);
    }
    return value;
}
