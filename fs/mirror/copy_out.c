#include "fs/mirror/copy_out.h"

#include "fs/core/import.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/db/content.h"

void copy_out_free(struct copy *copy)
{
    g_ptr_array_unref(copy->batch.changes);
    g_hash_table_unref(copy->rows);
    g_free(copy);
}

gboolean copy_out_is_full(const struct copy *copy)
{
    return batch_is_full(copy->batch.changes->len + copy->cleaned, copy->bytes);
}

/* Keeps a copy of `row`, and records that its path is about to become `state`. */
static gboolean announce(struct copy *copy, const struct db_plain *row, struct db_plain_state state,
                         GError **error)
{
    struct db_plain *kept = g_memdup2(row, sizeof *row);

    kept->path = g_strdup(row->path);
    kept->is_sending = TRUE;
    kept->sending = state;
    g_hash_table_insert(copy->rows, g_strdup(row->path), kept);
    return db_plain_save(copy->mirror->db, copy->mirror->id, kept, error);
}

static gboolean add_change(struct copy *copy, const struct db_plain *row,
                           struct db_plain_state state, GError **error)
{
    struct plain_change *change = g_new(struct plain_change, 1);

    *change = (struct plain_change){.path = g_strdup(row->path),
                                    .expected = mirror_state_signature(row),
                                    .mode = state.mode,
                                    .mtime = state.mtime};
    g_ptr_array_add(copy->batch.changes, change);
    if (S_ISREG(state.mode) || S_ISLNK(state.mode)) {
        change->content = db_content_get(copy->mirror->db, state.content, error);
        if (!change->content)
            return FALSE;
        copy->bytes += g_bytes_get_size(change->content);
    }
    if (S_ISREG(state.mode))
        change->labels = tree_author_attrs(copy->mirror->folder, row->path, NULL);
    return announce(copy, row, state, error);
}

static gboolean plan_row(struct copy *copy, const struct db_plain *row, gboolean removal,
                         GError **error)
{
    struct mirror_state *mirror = copy->mirror;
    gboolean clean = FALSE;

    if (row->wanted.mtime == row->copied.mtime &&
        !mirror_state_agree(mirror, &row->wanted, &row->copied, &clean, error))
        return FALSE;
    if (!clean)
        return add_change(copy, row, removal ? (struct db_plain_state){0} : row->wanted, error);
    copy->cleaned++;
    return db_plain_clean(mirror->db, mirror->id, row, error);
}

static gboolean plan_rows(struct copy *copy, GHashTable *failed, gboolean removals, GError **error)
{
    struct mirror_state *mirror = copy->mirror;
    guint limit = BATCH_FILES + g_hash_table_size(failed);
    g_autoptr(GPtrArray) rows = removals ? db_plain_to_remove(mirror->db, mirror->id, limit, error)
                                         : db_plain_to_put(mirror->db, mirror->id, limit, error);

    for (guint i = 0; rows && i < rows->len && !copy_out_is_full(copy); i++) {
        const struct db_plain *row = rows->pdata[i];

        if (!g_hash_table_contains(failed, row->path) && !plan_row(copy, row, removals, error))
            return FALSE;
    }
    return rows != NULL;
}

/* Writing in a folder disturbs its mtime, and perhaps its mode, until the batch restores them. */
static gboolean announce_parents(struct copy *copy, GError **error)
{
    for (guint i = 0; i < copy->batch.changes->len; i++) {
        const struct plain_change *change = copy->batch.changes->pdata[i];
        g_autofree char *parent = path_parent(change->path);

        if (g_hash_table_contains(copy->rows, parent))
            continue;
        g_autoptr(DbPlain) row = db_plain_get(copy->mirror->db, copy->mirror->id, parent, error);
        if (!row || (S_ISDIR(row->copied.mode) && !announce(copy, row, row->copied, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean waits_for_disk(gpointer path G_GNUC_UNUSED, gpointer error,
                               gpointer data G_GNUC_UNUSED)
{
    return plain_is_disk_trouble(error);
}

/* Removals wait for everything else, so that a renamed file is never missing. */
static gboolean plan(struct copy *copy, GHashTable *failed, GError **error)
{
    if (!plan_rows(copy, failed, FALSE, error))
        return FALSE;
    if (!copy_out_is_full(copy) && !g_hash_table_find(failed, waits_for_disk, NULL) &&
        !plan_rows(copy, failed, TRUE, error))
        return FALSE;
    return announce_parents(copy, error);
}

struct copy *copy_out_plan(struct mirror_state *mirror, GHashTable *failed, gboolean final,
                           GError **error)
{
    struct copy *copy = g_new0(struct copy, 1);

    copy->mirror = mirror;
    copy->rows = path_table_new((GDestroyNotify)db_plain_free);
    copy->batch = (struct plain_batch){
        .root = mirror->fd,
        .changes = g_ptr_array_new_with_free_func((GDestroyNotify)plain_change_free),
        .force = final,
        .cancelled = &mirror->cancelled,
    };
    if (tree_settle(mirror->folder, final, time_now(), error) &&
        (mirror->dry_run || (db_begin(mirror->db, DB_DURABLE, error) &&
                             db_end(mirror->db, plan(copy, failed, error), error))))
        return copy;
    copy_out_free(copy);
    return NULL;
}

void copy_out_run(struct copy *copy)
{
    plain_batch_apply(&copy->batch);
}

static void note_outcomes(struct copy *copy)
{
    GHashTableIter iter;
    gpointer value;

    g_hash_table_iter_init(&iter, copy->rows);
    while (g_hash_table_iter_next(&iter, NULL, &value))
        ((struct db_plain *)value)->is_sending = FALSE;

    for (guint i = 0; i < copy->batch.changes->len; i++) {
        const struct plain_change *change = copy->batch.changes->pdata[i];
        struct db_plain *row = g_hash_table_lookup(copy->rows, change->path);

        if (!change->error)
            mirror_state_set_copied(row, row->sending, &change->result);
        else
            row->is_sending = !plain_is_outside_writer(change->error);
    }
}

static gboolean save_rows(struct copy *copy, GError **error)
{
    GHashTableIter iter;
    gpointer row;

    g_hash_table_iter_init(&iter, copy->rows);
    while (g_hash_table_iter_next(&iter, NULL, &row))
        if (!db_plain_save(copy->mirror->db, copy->mirror->id, row, error))
            return FALSE;
    return TRUE;
}

gboolean copy_out_finish(struct copy *copy, GError **error)
{
    struct db *db = copy->mirror->db;

    note_outcomes(copy);
    return db_begin(db, DB_RELAXED, error) && db_end(db, save_rows(copy, error), error);
}
