/* The tree's life, its folders, and what it does between requests. */
#include "fs/core/caller_view.h"
#include "fs/core/feature.h"
#include "fs/core/files.h"
#include "fs/core/last_read.h"
#include "fs/core/long_move.h"
#include "fs/core/render_cache.h"
#include "store/base/timers.h"
#include "store/db/session.h"

/* Lets the waiting requests through between two slices of upkeep. */
#define UPKEEP_PAUSE (SECOND / 50)

#define SWEEP_CHURN ((gsize)4 << 20)

static void folder_free(gpointer data)
{
    struct tree_folder *folder = data;

    g_hash_table_unref(folder->caller_views);
    if (folder->state)
        folder->rules->detach(folder);
    g_clear_pointer(&folder->mover, caller_unref);
    g_free(folder->path);
    g_free(folder);
}

static struct caller *nobody_new(void)
{
    struct caller *nobody = caller_new();

    nobody->process = g_strdup("");
    nobody->program = g_strdup("");
    nobody->session = g_strdup("");
    nobody->label = g_strdup("outside");
    nobody->manual = nobody->registered = TRUE;
    return nobody;
}

struct tree *tree_new(struct db *db, const struct tree_settings *settings,
                      const struct tree_host *host, const struct feature *const *features)
{
    struct tree *tree = g_new0(struct tree, 1);

    tree->db = db;
    tree->settings = *settings;
    tree->host = *host;
    tree->folders = g_ptr_array_new_with_free_func(folder_free);
    tree->nobody = nobody_new();
    tree->features = features;
    FOR_FEATURES (feature, tree, view_rules)
        tree->view_rules = (*feature)->view_rules;
    return tree;
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    g_ptr_array_unref(tree->folders);
    caller_unref(tree->nobody);
    g_datalist_clear(&tree->caches);
    render_cache_drop(tree);
    g_free(tree);
}

struct tree_call tree_own_call(struct tree_folder *folder, gint64 now)
{
    return (struct tree_call){folder, folder->tree->nobody, now};
}

static gboolean furnish(struct tree_folder *folder, GError **error)
{
    /* The root's own mode and time come with its first import. */
    struct tree_call call = tree_own_call(folder, 0);
    g_autoptr(DbEntry) root = NULL;

    folder->id = db_folder_ensure(folder->tree->db, folder->path, folder->kind, error);
    return folder->id && folder->rules->attach(&call, error) && long_move_resume(folder, error) &&
           files_find(&call, "", &root, error) &&
           (root || files_create(&call, "", S_IFDIR | 0700, NULL, error));
}

struct tree_folder *tree_attach(struct tree *tree, const char *path, enum folder_kind kind,
                                GError **error)
{
    const struct rules *rules = NULL;

    FOR_FEATURES (feature, tree, rules)
        rules = (*feature)->kind == kind ? (*feature)->rules : rules;
    g_assert(rules);

    struct tree_folder *folder = g_new0(struct tree_folder, 1);
    folder->tree = tree;
    folder->path = g_strdup(path);
    folder->kind = kind;
    folder->rules = rules;
    folder->caller_views = caller_view_table_new();
    if (!db_begin(tree->db, DB_RELAXED, error) ||
        !db_end(tree->db, furnish(folder, error), error)) {
        folder_free(folder);
        return NULL;
    }
    g_ptr_array_add(tree->folders, folder);
    return folder;
}

void tree_detach(struct tree_folder *folder)
{
    g_ptr_array_remove(folder->tree->folders, folder);
}

struct db *tree_folder_db(const struct tree_folder *folder)
{
    return folder->tree->db;
}

gint64 tree_folder_id(const struct tree_folder *folder)
{
    return folder->id;
}

const char *tree_folder_path(const struct tree_folder *folder)
{
    return folder->path;
}

enum folder_kind tree_folder_kind(const struct tree_folder *folder)
{
    return folder->kind;
}

gboolean tree_folder_move(struct tree_folder *folder, const char *path, GError **error)
{
    if (!db_folder_move(folder->tree->db, folder->id, path, error))
        return FALSE;
    text_replace(&folder->path, g_strdup(path));
    return TRUE;
}

gboolean tree_settle(struct tree_folder *folder, gboolean final, gint64 now, GError **error)
{
    struct tree_call call = tree_own_call(folder, now);

    return (!final || long_move_finish(folder, "", now, error)) &&
           (!folder->rules->settle || folder->rules->settle(&call, final, error));
}

void tree_wake(struct tree *tree, gint64 time)
{
    tree->host.wake(time, tree->host.data);
}

void tree_note_change(struct tree *tree, gint64 now, gsize bytes)
{
    tree->change_time = now;
    tree->churn += bytes;
    tree_wake(tree, now + UPKEEP_DELAY);
}

static gboolean begin_sweep(struct tree *tree, gint64 now, GError **error)
{
    tree->churn = 0;
    tree->sweep_time = now;
    tree->next_name = tree->settings.history_days ? G_MAXINT64 : 0;
    tree->next_content = G_MAXINT64;
    FOR_FEATURES (feature, tree, sweep)
        if (!(*feature)->sweep(tree, now, error))
            return FALSE;
    return last_read_prune(tree, error) &&
           db_session_prune(tree->db, tree_stale_before(tree, now), error);
}

static gboolean sweep_slice(struct tree *tree, gint64 now, GError **error)
{
    if (tree->next_name)
        return db_version_thin(tree->db, now - (gint64)tree->settings.history_days * DAY,
                               &tree->next_name, error);
    if (tree->next_content)
        return db_content_collect(tree->db, &tree->next_content, FALSE, error);
    return begin_sweep(tree, now, error);
}

static gboolean has_to_sweep(const struct tree *tree, gint64 now)
{
    return tree->next_content || tree->churn >= SWEEP_CHURN ||
           !time_is_within(now, tree->sweep_time, SWEEP_INTERVAL);
}

/* Work that nobody waits for: it is done once the changes pause, a slice at a time. */
static gboolean keep_up(struct tree *tree, gint64 now, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + TREE_TURN_US;

    while (has_to_sweep(tree, now) && g_get_monotonic_time() < deadline)
        if (!db_begin(tree->db, DB_RELAXED, error) ||
            !db_end(tree->db, sweep_slice(tree, now, error), error))
            return FALSE;

    gboolean more = has_to_sweep(tree, now);
    FOR_FEATURES (feature, tree, keep_up)
        if (!(*feature)->keep_up(tree, now, &more, error))
            return FALSE;
    if (more)
        tree_wake(tree, now + UPKEEP_PAUSE);
    else
        tree->change_time = 0;
    return TRUE;
}

void tree_tick(struct tree *tree, gint64 now)
{
    g_autoptr(GError) error = NULL;

    for (guint i = 0; i < tree->folders->len; i++) {
        struct tree_folder *folder = tree->folders->pdata[i];

        caller_view_expire(folder, now);
        long_move_tick(folder, now);
        if (!tree_settle(folder, FALSE, now, &error))
            g_warning("cannot update the index of %s: %s", folder->path, error->message);
        g_clear_error(&error);
    }
    if (tree->change_time && time_is_within(now, tree->change_time, UPKEEP_DELAY))
        tree_wake(tree, tree->change_time + UPKEEP_DELAY);
    else if (tree->change_time && !keep_up(tree, now, &error))
        g_warning("upkeep failed: %s", error->message);
    /* Not before, since upkeep indexes what has just been written. */
    if (!tree->change_time || error)
        db_content_release(tree->db);
}
