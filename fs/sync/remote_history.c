#include "fs/sync/remote_history.h"

#include "store/db/content.h"
#include "store/db/sync.h"

struct candidate {
    struct db_shared shared; /* owns its strings; the blob is NULL until it is found */
    char *checksum;
    gboolean is_handoff;
};

struct remote_history {
    GHashTable *candidates;      /* by name */
    struct sync_repo *sync_repo; /* during the search */
    guint left;
};

static void candidate_free(gpointer data)
{
    struct candidate *candidate = data;

    g_free(candidate->shared.name);
    g_free(candidate->shared.path);
    g_free(candidate->shared.blob);
    g_free(candidate->checksum);
    g_free(candidate);
}

void remote_history_free(struct remote_history *past)
{
    g_hash_table_unref(past->candidates);
    g_free(past);
}

gboolean remote_history_is_empty(const struct remote_history *past)
{
    return g_hash_table_size(past->candidates) == 0;
}

static gboolean add_share(struct remote_history *past, const struct share *share, GError **error)
{
    g_autoptr(GHashTable) files = selection_files(share, error);
    GHashTableIter iter;
    gpointer name, value;

    if (!files)
        return FALSE;
    g_hash_table_iter_init(&iter, files);
    while (g_hash_table_iter_next(&iter, &name, &value)) {
        const struct share_file *file = value;
        g_autoptr(GBytes) text = db_content_get(share->state->db, file->content, error);

        if (!text)
            return FALSE;

        struct candidate candidate = {
            {share->id, g_strdup(name), g_strdup(file->path), NULL, file->content, file->held},
            g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, text),
            !share->prefix};
        g_hash_table_replace(past->candidates, candidate.shared.name,
                             g_memdup2(&candidate, sizeof candidate));
    }
    return TRUE;
}

struct remote_history *remote_history_new(const struct sync_state *state, GError **error)
{
    g_autoptr(GPtrArray) shares = selection_shares(state, error);
    struct remote_history *past = g_new0(struct remote_history, 1);
    gboolean ok = shares != NULL;

    past->candidates = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, candidate_free);
    for (guint i = 0; ok && i < shares->len; i++) {
        const struct share *share = shares->pdata[i];
        gboolean has_shared;

        ok = db_folder_has_shared(state->db, share->id, &has_shared, error) &&
             (has_shared || add_share(past, share, error));
    }
    if (!ok)
        g_clear_pointer(&past, remote_history_free);
    return past;
}

static gboolean compare(const char *name, const char *blob, gpointer data)
{
    struct remote_history *past = data;
    struct candidate *candidate = g_hash_table_lookup(past->candidates, name);
    g_autoptr(GBytes) file =
        candidate && !candidate->shared.blob ? sync_repo_read(past->sync_repo, blob, NULL) : NULL;

    if (!file)
        return TRUE;

    g_autoptr(GBytes) text =
        candidate->is_handoff ? layout_take_header(file, NULL) : g_bytes_ref(file);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, text);
    if (g_str_equal(checksum, candidate->checksum)) {
        candidate->shared.blob = g_strdup(blob);
        past->left--;
    }
    return past->left > 0;
}

void remote_history_search(struct remote_history *past, struct sync_repo *sync_repo,
                           const char *head)
{
    past->sync_repo = sync_repo;
    past->left = g_hash_table_size(past->candidates);
    sync_repo_walk_history(sync_repo, head, compare, past);
}

gboolean remote_history_record(const struct remote_history *past, struct db *db, gint64 now,
                               GError **error)
{
    GHashTableIter iter;
    gpointer value;

    g_hash_table_iter_init(&iter, past->candidates);
    while (g_hash_table_iter_next(&iter, NULL, &value)) {
        const struct db_shared *shared = &((const struct candidate *)value)->shared;

        if (shared->blob && !db_shared_agree(db, shared, now, error))
            return FALSE;
    }
    return TRUE;
}
