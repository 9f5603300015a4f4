#include "fs/sync/confirm.h"

#include "store/base/path.h"
#include "store/db/version.h"
#include "store/db/waiting.h"

/* What was written on top of older text is a change from that text, and merges as one. */
static gboolean rewind_share(const struct share *share, GPtrArray *rows, GError **error)
{
    g_autoptr(GHashTable) files = selection_files(share, error);
    g_autoptr(GHashTable) names = files ? selection_names_by_path(files) : NULL;

    if (!names)
        return FALSE;
    for (guint i = 0; i < rows->len; i++) {
        const struct db_waiting *row = rows->pdata[i];
        struct db_shared base = {row->folder, g_hash_table_lookup(names, row->path), row->path,
                                 .content = row->base};

        if (row->folder == share->id && base.name && base.content &&
            !db_shared_rewind(share->state->db, base, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean bring_back(const struct sync_state *state, GPtrArray *rows, GError **error)
{
    g_autoptr(GPtrArray) shares = selection_shares(state, error);
    gboolean ok = shares != NULL;

    for (guint i = 0; ok && i < rows->len; i++) {
        const struct db_waiting *row = rows->pdata[i];

        ok = db_shared_drop(state->db, row->folder, row->path, error);
    }
    for (guint i = 0; ok && i < shares->len; i++)
        ok = rewind_share(shares->pdata[i], rows, error);
    return ok;
}

gboolean confirm_record(const struct sync_state *state, const char *root,
                        enum sync_decision decision, GError **error)
{
    g_autoptr(GPtrArray) rows = db_waiting_list(state->db, 0, error);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    gint64 newest;

    if (!rows || !db_version_newest(state->db, &newest, error))
        return FALSE;
    for (guint i = 0; i < rows->len; i++) {
        struct db_waiting *row = rows->pdata[i];
        g_autofree char *path = path_join(row->folder_path, row->path);

        if (row->confirmed || (root && !path_below(path, root)))
            continue;
        row->confirmed = newest;
        g_ptr_array_add(chosen, row);
        if (!db_waiting_save(state->db, row, error))
            return FALSE;
    }
    if (chosen->len == 0)
        return failure(error, ENOENT, "no change waits%s; `batonfs status` lists those that do",
                       root ? " there" : "");
    return decision == DECISION_CONFIRM || bring_back(state, chosen, error);
}
