#include "fs/core/author_attrs.h"

#include "fs/core/files.h"
#include "store/db/session.h"

static void put(GHashTable *values, const char *name, const char *value)
{
    if (value && *value)
        g_hash_table_insert(values, g_strdup(name), g_strdup(value));
}

GHashTable *tree_author_attrs(struct tree_folder *folder, const char *path, GError **error)
{
    struct tree_call call = tree_own_call(folder, 0);
    g_autoptr(DbEntry) entry = NULL;

    if (!files_find(&call, path, &entry, error))
        return NULL;

    g_autoptr(DbOrigin) origin = db_origin_get(call_db(&call), entry ? entry->origin : 0, error);
    if (!origin)
        return NULL;

    GHashTable *values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (origin->session) {
        put(values, "session", origin->session->key);
        put(values, "label", origin->session->label);
    }
    if (origin->checkout) {
        put(values, "checkout", origin->checkout->key);
        put(values, "project", origin->checkout->project);
        put(values, "name", origin->checkout->name);
        put(values, "root", origin->checkout->root);
        put(values, "repository", origin->checkout->is_git ? origin->checkout->main_root : NULL);
    }
    put(values, "branch", origin->branch);
    put(values, "commit", origin->head);
    put(values, "place", entry ? entry->place : NULL);
    put(values, "state", entry && entry->held ? "taken" : NULL);
    return values;
}

static gboolean restore_session(struct db *db, GHashTable *values, gint64 *id, GError **error)
{
    struct db_session session = {.key = g_hash_table_lookup(values, "session"),
                                 .label = g_hash_table_lookup(values, "label")};
    g_autoptr(DbSession) known = NULL;

    if (!session.key || !session.label)
        return TRUE;
    if (!db_session_find(db, session.key, &known, error) ||
        (!known && !db_session_save(db, &session, error)))
        return FALSE;
    *id = known ? known->id : session.id;
    return TRUE;
}

static gboolean restore_checkout(struct db *db, GHashTable *values, gint64 *id, GError **error)
{
    char *repository = g_hash_table_lookup(values, "repository");
    char *root = g_hash_table_lookup(values, "root");
    struct db_checkout checkout = {.key = g_hash_table_lookup(values, "checkout"),
                                   .is_git = repository != NULL,
                                   .project = g_hash_table_lookup(values, "project"),
                                   .name = g_hash_table_lookup(values, "name"),
                                   .root = root,
                                   .main_root = repository ? repository : root};
    g_autoptr(DbCheckout) known = NULL;

    if (!checkout.key || !checkout.project || !checkout.name || !checkout.root)
        return TRUE;
    if (!db_checkout_find(db, checkout.key, &known, error) ||
        (!known && !db_checkout_save(db, &checkout, error)))
        return FALSE;
    *id = known ? known->id : checkout.id;
    return TRUE;
}

gboolean author_attrs_restore(const struct tree_call *call, struct db_entry *entry,
                              GHashTable *values, GError **error)
{
    struct db *db = call_db(call);
    gint64 session = 0, checkout = 0;

    entry->origin = 0;
    if (!values)
        return TRUE;
    text_replace(&entry->place, g_strdup(g_hash_table_lookup(values, "place")));
    /* Closing does not rewrite the copy, so the label errs toward open. */
    if (!entry->id && entry->mtime >= call_stale_before(call) &&
        g_strcmp0(g_hash_table_lookup(values, "state"), "taken") == 0) {
        entry->held = TRUE;
        entry->taken = entry->mtime;
    }
    if (!restore_session(db, values, &session, error) ||
        !restore_checkout(db, values, &checkout, error))
        return FALSE;
    if (!session && !checkout)
        return TRUE;
    entry->origin = db_origin_ensure(db, session, checkout, g_hash_table_lookup(values, "branch"),
                                     g_hash_table_lookup(values, "commit"), error);
    return entry->origin != 0;
}
