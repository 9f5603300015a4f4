#include "fs/mirror/verify.h"

#include "fs/core/import.h"
#include "fs/mirror/admit.h"
#include "fs/mirror/state.h"
#include "store/base/path.h"
#include "store/db/content.h"
#include "store/plain/list.h"

struct found {
    enum folder_kind kind;
    GHashTable *paths;
};

static void on_found(const char *path, const struct plain_stat *stat,
                     G_GNUC_UNUSED const GError *obstacle, gpointer data)
{
    const struct found *found = data;

    if (*path && !tree_ignores(found->kind, path, stat->mode))
        g_hash_table_add(found->paths, g_strdup(path));
}

GPtrArray *verify_list(const struct verify *verify, GError **error)
{
    g_autoptr(GHashTable) paths = path_table_new(NULL);
    g_autoptr(GPtrArray) rows = db_plain_below(verify->db, verify->folder, "", "", G_MAXINT, error);
    struct found found = {verify->kind, paths};
    struct plain_listing listing = {.root = verify->root, .found = on_found, .data = &found};
    GHashTableIter iter;
    gpointer path;

    if (!rows)
        return NULL;
    for (guint i = 0; i < rows->len; i++)
        g_hash_table_add(paths, g_strdup(((const struct db_plain *)rows->pdata[i])->path));
    plain_list(&listing, "", TRUE);

    GPtrArray *sorted = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_iter_init(&iter, paths);
    while (g_hash_table_iter_next(&iter, &path, NULL))
        g_ptr_array_add(sorted, g_strdup(path));
    path_sort(sorted);
    return sorted;
}

/* Mode 0 if nothing is there. FALSE if that cannot be told. */
static gboolean look_at_disk(int root, const char *path, struct plain_stat *stat)
{
    g_autofree char *above = path_parent(path);
    g_autoptr(GError) cause = NULL;
    g_auto(Fd) parent = plain_open_folder(root, above, &cause);

    *stat = (struct plain_stat){0};
    return parent >= 0 ? plain_stat(parent, path_name(path), stat, NULL) : cause->code == ENOENT;
}

static gboolean compare_bytes(const struct verify *verify, const struct db_plain *row,
                              enum verify_verdict *verdict, GError **error)
{
    g_autoptr(GBytes) stored = db_content_get(verify->db, row->copied.content, error);
    struct plain_stat signature = mirror_state_signature(row);
    struct plain_file file = {0};
    g_autoptr(GError) cause = NULL;

    if (!stored)
        return FALSE;
    if (!plain_read(verify->root, row->path, &file, &cause))
        *verdict = cause->code == EACCES ? VERIFY_ALIKE
                   : cause->code == EIO  ? VERIFY_ROTTEN
                                         : VERIFY_CHANGED;
    else if (!g_bytes_equal(stored, file.content))
        *verdict = plain_stat_matches(&signature, &file.stat) ? VERIFY_ROTTEN : VERIFY_CHANGED;
    plain_file_clear(&file);
    return TRUE;
}

/* A server may have copied the path since its row was read, or be at it now. */
static gboolean excuse_if_copying(const struct verify *verify, const struct db_plain *row,
                                  enum verify_verdict *verdict, GError **error)
{
    g_autoptr(DbPlain) now = db_plain_get(verify->db, verify->folder, row->path, error);

    if (now && (now->is_sending || now->copied.content != row->copied.content ||
                now->copied.mode != row->copied.mode))
        *verdict = VERIFY_BEHIND;
    return now != NULL;
}

/* What a mode set through the mount shuts us out of is not judged. */
gboolean verify_path(const struct verify *verify, const char *path, enum verify_verdict *verdict,
                     GError **error)
{
    g_autoptr(DbPlain) row = db_plain_get(verify->db, verify->folder, path, error);
    struct mirror_state mirror = {.db = verify->db};
    struct plain_stat stat;
    gboolean is_copied;

    if (!row || !mirror_state_agree(&mirror, &row->wanted, &row->copied, &is_copied, error))
        return FALSE;
    *verdict = is_copied && !row->is_sending ? VERIFY_ALIKE : VERIFY_BEHIND;
    if (*verdict == VERIFY_BEHIND || !look_at_disk(verify->root, path, &stat))
        return TRUE;
    if ((stat.mode & S_IFMT) != (row->copied.mode & S_IFMT))
        *verdict = VERIFY_CHANGED;
    else if ((S_ISREG(stat.mode) || S_ISLNK(stat.mode)) &&
             !compare_bytes(verify, row, verdict, error))
        return FALSE;
    return *verdict == VERIFY_ALIKE || excuse_if_copying(verify, row, verdict, error);
}
