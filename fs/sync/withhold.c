#include "fs/sync/withhold.h"

#include "store/base/bytes.h"
#include "store/db/waiting.h"
#include "store/git/sync_repo.h"

struct withhold {
    GHashTable *names; /* in the repository, of all that stays */
    gboolean has_open;

    const struct share *share;
    GHashTable *paths; /* in that share: those that wait for the user, or were screened before */
};

static gboolean is_share_of(gconstpointer share, gconstpointer held)
{
    return ((const struct share *)share)->id == ((const struct db_held *)held)->folder;
}

static gboolean release_unshared(struct db *db, GPtrArray *shares, GError **error)
{
    g_autoptr(GPtrArray) all = db_held_list(db, error);

    for (guint i = 0; all && i < all->len; i++) {
        const struct db_held *held = all->pdata[i];

        if (!g_ptr_array_find_with_equal_func(shares, held, is_share_of, NULL) &&
            !db_held_delete(db, held->folder, held->path, error))
            return FALSE;
    }
    return all != NULL;
}

struct withhold *withhold_new(struct db *db, GPtrArray *shares, GError **error)
{
    if (!release_unshared(db, shares, error))
        return NULL;

    struct withhold *withhold = g_new0(struct withhold, 1);
    withhold->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    withhold->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return withhold;
}

void withhold_free(struct withhold *withhold)
{
    g_hash_table_unref(withhold->names);
    g_hash_table_unref(withhold->paths);
    g_free(withhold);
}

static gboolean load_accidents(struct withhold *withhold, GError **error)
{
    const struct share *share = withhold->share;
    g_autoptr(GPtrArray) rows = db_waiting_list(share->state->db, share->id, error);

    for (guint i = 0; rows && i < rows->len; i++) {
        const struct db_waiting *row = rows->pdata[i];

        if (!row->confirmed)
            g_hash_table_add(withhold->paths, g_strdup(row->path));
    }
    return rows != NULL;
}

/* A file that was screened out is not read again until its content changes. */
static gboolean load_screened(struct withhold *withhold, GHashTable *files, GError **error)
{
    struct db *db = withhold->share->state->db;
    g_autoptr(GPtrArray) all = db_held_list(db, error);
    g_autoptr(GHashTable) names = all && all->len > 0 ? selection_names_by_path(files) : NULL;

    for (guint i = 0; all && i < all->len; i++) {
        const struct db_held *held = all->pdata[i];
        const char *name = g_hash_table_lookup(names, held->path);
        const struct share_file *file = name ? g_hash_table_lookup(files, name) : NULL;

        if (held->folder != withhold->share->id)
            continue;
        if (file && file->content == held->content) {
            g_hash_table_add(withhold->paths, g_strdup(held->path));
            g_hash_table_add(withhold->names, g_strdup(name));
        } else if (!db_held_delete(db, held->folder, held->path, error)) {
            return FALSE;
        }
    }
    return all != NULL;
}

gboolean withhold_enter(struct withhold *withhold, const struct share *share, GHashTable *files,
                        GError **error)
{
    withhold->share = share;
    g_hash_table_remove_all(withhold->paths);
    return load_accidents(withhold, error) && load_screened(withhold, files, error);
}

static gboolean is_being_written(const struct tree_folder *folder, const char *path)
{
    const struct tree_host *host = &folder->tree->host;

    return host->is_being_written(folder->path, path, host->data);
}

gboolean withhold_check(struct withhold *withhold, const char *name, const char *path,
                        gboolean is_deletion)
{
    if (!g_hash_table_contains(withhold->paths, path)) {
        if (is_deletion || !is_being_written(withhold->share->folder, path))
            return FALSE;
        withhold->has_open = TRUE;
    }
    g_hash_table_add(withhold->names, g_strdup(name));
    return TRUE;
}

gboolean withhold_has_secret(const char *labels)
{
    g_autoptr(GBytes) bytes = bytes_from_text(labels);

    return secrets_find(bytes, &(struct secret){0});
}

static struct secret find_reason(const char *name, GBytes *text, const char *labels, GTree *listing)
{
    struct secret secret;

    if (secrets_find(text, &secret))
        return secret;
    if (withhold_has_secret(labels))
        return (struct secret){0, "a secret in its name, its branch or its session's name"};
    if (!g_tree_lookup(listing, name) && !sync_repo_has_room(listing, name))
        return (struct secret){0, "a name that the remote cannot take"};
    return (struct secret){0};
}

struct secret withhold_screen(struct withhold *withhold, const char *name, GBytes *text,
                              const char *labels, GTree *listing)
{
    struct secret reason = find_reason(name, text, labels, listing);

    if (reason.kind)
        g_hash_table_add(withhold->names, g_strdup(name));
    return reason;
}

/* Half a rename would be a deletion. */
gboolean withhold_awaits(const struct withhold *withhold, const char *successor)
{
    return successor && g_hash_table_contains(withhold->names, successor);
}

gboolean withhold_has_any(const struct withhold *withhold)
{
    return g_hash_table_size(withhold->names) > 0;
}

gboolean withhold_has_open(const struct withhold *withhold)
{
    return withhold->has_open;
}
