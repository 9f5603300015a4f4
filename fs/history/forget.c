#include "fs/history/forget.h"

#include "fs/core/files.h"
#include "fs/core/project_folders.h"
#include "fs/core/sessions.h"
#include "fs/handoffs/latest.h"
#include "fs/history/search.h"
#include "fs/memory/index.h"
#include "fs/memory/index_git.h"
#include "store/db/checkpoint.h"
#include "store/db/last_read.h"
#include "store/db/passage.h"
#include "store/db/sync.h"

#define MAX_RENAMES 100

/* The versions of one name while a file had it. A rename keeps the content's id. */
struct life {
    GPtrArray *versions; /* borrowed */
    gboolean ended, doomed;
};

static gboolean ends_life(const struct db_version *version)
{
    return version->action == VERSION_DELETE || version->action == VERSION_MOVE_OUT ||
           version->action == VERSION_CONSUME;
}

static void life_free(gpointer data)
{
    struct life *life = data;

    g_ptr_array_unref(life->versions);
    g_free(life);
}

static GPtrArray *split_lives(GPtrArray *versions)
{
    GPtrArray *lives = g_ptr_array_new_with_free_func(life_free);
    g_autoptr(GHashTable) open = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < versions->len; i++) {
        struct db_version *version = versions->pdata[i];
        struct life *life = g_hash_table_lookup(open, version->path);

        if (!life || life->ended) {
            life = g_new0(struct life, 1);
            life->versions = g_ptr_array_new();
            g_ptr_array_add(lives, life);
            g_hash_table_insert(open, version->path, life);
        }
        g_ptr_array_add(life->versions, version);
        life->ended = ends_life(version);
    }
    return lives;
}

/* Like "a.md~", "a.md.bak", ".a.md.swp" and "#a.md#". */
static gboolean is_editors_copy(const char *other, const char *path)
{
    gsize folder = (gsize)(path_name(path) - path);
    const char *name = path_name(other) + strspn(path_name(other), ".#");
    const char *own = path + folder;

    return path_name(other) == other + folder && strncmp(other, path, folder) == 0 &&
           g_str_has_prefix(name, own) && strchr(".~#", name[strlen(own)]);
}

static gboolean is_involved(const struct life *life, const char *path, GHashTable *contents)
{
    for (guint i = 0; i < life->versions->len; i++) {
        const struct db_version *version = life->versions->pdata[i];

        if (path_below(version->path, path) ||
            (life->ended && is_editors_copy(version->path, path)) ||
            (life->ended && version->content && g_hash_table_contains(contents, &version->content)))
            return TRUE;
    }
    return FALSE;
}

/* The versions at and below the path, and those of every ended life that shares a content with
 * them. */
static GPtrArray *find_doomed(GPtrArray *versions, const char *path)
{
    g_autoptr(GPtrArray) lives = split_lives(versions);
    g_autoptr(GHashTable) contents = g_hash_table_new(g_int64_hash, g_int64_equal);
    GPtrArray *doomed = g_ptr_array_new();

    for (guint before = G_MAXUINT; doomed->len != before;) {
        before = doomed->len;
        for (guint i = lives->len; i-- > 0;) {
            struct life *life = lives->pdata[i];

            if (life->doomed || !is_involved(life, path, contents))
                continue;
            life->doomed = TRUE;
            for (guint j = 0; j < life->versions->len; j++)
                g_hash_table_add(contents,
                                 &((struct db_version *)life->versions->pdata[j])->content);
            g_ptr_array_extend(doomed, life->versions, NULL, NULL);
        }
    }
    return doomed;
}

/* A handoff is consumed, and so renamed, without its user's doing anything. */
static char *follow_renames(const struct tree_call *call, const char *path, GError **error)
{
    g_autofree char *at = g_strdup(path);

    if (path_is_baton(path) || (call->folder->kind == FOLDER_HANDOFFS && latest_is_name(path))) {
        error_set(error, EINVAL,
                  "%s is a view; name the file that keeps the text, which `batonfs log` shows",
                  path);
        return NULL;
    }
    for (guint i = 0; i < MAX_RENAMES; i++) {
        g_autoptr(DbVersion) last = NULL;
        g_autoptr(DbEntry) entry = NULL;

        if (!files_find(call, at, &entry, error) ||
            !db_version_before(call_db(call), call->folder->id, at, G_MAXINT64, &last, error))
            return NULL;
        if (entry && entry->role == ROLE_PAGE && index_page_number(at) > 1) {
            error_set(error, EINVAL, "%s is a page of the notes; name " INDEX_NAME, at);
            return NULL;
        }
        if (entry || !last || !ends_life(last) || !last->other)
            break;
        text_replace(&at, g_strdup(last->other));
    }
    return g_steal_pointer(&at);
}

/* What is at and below the path now, each after what it holds. The notes stand for their pages. */
static GPtrArray *list_present(const struct tree_call *call, const char *path, GError **error)
{
    g_autoptr(GPtrArray) below = db_entry_descendants(call_db(call), call->folder->id, path, error);
    g_autoptr(GPtrArray) present = g_ptr_array_new_with_free_func((GDestroyNotify)db_entry_free);

    if (!below)
        return NULL;
    for (guint i = below->len; i-- > 0;)
        if (((struct db_entry *)below->pdata[i])->role != ROLE_PAGE)
            g_ptr_array_add(present, g_ptr_array_steal_index(below, i));
    if (!*path && call->folder->kind != FOLDER_MEMORY)
        return g_steal_pointer(&present);

    struct db_entry *last = index_find_present(call, *path ? path : INDEX_NAME, error);
    if (!last)
        return NULL;
    g_ptr_array_add(present, last);
    return g_steal_pointer(&present);
}

static gboolean delete_present(const struct tree_call *call, const struct db_entry *present,
                               GError **error)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    g_auto(IndexState) state = {0};

    if (!index_is_notes(call, present->path))
        return !present->id || files_delete(call, present, error);
    return index_state_load(call, &state, error) &&
           index_save_notes(call, &state, notes_new(nothing, NULL, call->now), FILES_KEEP,
                            VERSION_DELETE, error);
}

static gint64 content_of(const struct db_entry *entry)
{
    return entry ? entry->content : 0;
}

/* The pages quote a topic's description, and sessions remember the pages that they were shown. */
static gboolean forget_records(const struct tree_call *call, GHashTable *paths,
                               struct history_forgetting *result, GError **error)
{
    struct db *db = call_db(call);
    gint64 folder = call->folder->id;
    GHashTableIter iter;
    gpointer path, kept;

    g_hash_table_iter_init(&iter, paths);
    while (g_hash_table_iter_next(&iter, &path, &kept)) {
        gint64 count, time;

        if (!db_shared_count(db, folder, path, &count, &time, error) ||
            !db_shared_forget(db, folder, path, content_of(kept), error) ||
            !db_held_delete(db, folder, path, error) ||
            !db_last_read_forget(db, folder, path, error))
            return FALSE;
        result->shared += count;
        result->shared_time = MAX(result->shared_time, time);
    }
    return call->folder->kind != FOLDER_MEMORY || index_git_take_back(call, error);
}

/* `paths` leads from each path to the entry that stays there, or to NULL. It gains the others. */
static gboolean delete_versions(const struct tree_call *call, GHashTable *paths,
                                struct history_forgetting *result, GError **error)
{
    struct db_version_filter filter = {.folder = call->folder->id};
    g_autoptr(GPtrArray) versions = db_version_list(call_db(call), filter, error);
    g_autoptr(GPtrArray) doomed = versions ? find_doomed(versions, result->path) : NULL;
    g_autoptr(GHashTable) kept = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GList) entries = g_hash_table_get_values(paths);

    for (GList *link = entries; link; link = link->next)
        if (link->data)
            g_hash_table_add(kept, &((struct db_entry *)link->data)->content);
    for (guint i = 0; doomed && i < doomed->len; i++) {
        const struct db_version *version = doomed->pdata[i];

        if (!g_hash_table_contains(paths, version->path))
            g_hash_table_insert(paths, g_strdup(version->path), NULL);
        result->found = TRUE;
        result->versions += version->content && version->action != VERSION_MOVE_IN &&
                            !g_hash_table_contains(kept, &version->content);
        if (!db_version_delete(call_db(call), version, error))
            return FALSE;
    }
    return doomed != NULL;
}

/* It is nobody's work, or undoing the caller's session would remove the file. */
static gboolean record_kept(const struct tree_call *call, GPtrArray *present, GError **error)
{
    struct tree_call own = tree_own_call(call->folder, call->now);

    for (guint i = 0; i < present->len; i++)
        if (content_of(present->pdata[i]) &&
            !files_record(&own, present->pdata[i], VERSION_WRITE, error))
            return FALSE;
    return TRUE;
}

static gboolean forget_files(const struct tree_call *call, gboolean all,
                             struct history_forgetting *result, GError **error)
{
    g_autoptr(GPtrArray) past =
        db_version_paths(call_db(call), call->folder->id, result->path, error);
    g_autoptr(GPtrArray) present = past ? list_present(call, result->path, error) : NULL;
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (!present)
        return FALSE;
    result->is_folder |= !*result->path || past->len > 0;
    for (guint i = 0; i < present->len; i++) {
        struct db_entry *entry = present->pdata[i];

        result->is_folder |= S_ISDIR(entry->mode);
        result->found |= entry->id || entry->content;
        result->files += all && !S_ISDIR(entry->mode) && (entry->id || entry->content);
        g_hash_table_insert(paths, g_strdup(entry->path), all ? NULL : entry);
        if (all && !delete_present(call, entry, error))
            return FALSE;
    }
    return delete_versions(call, paths, result, error) &&
           forget_records(call, paths, result, error) && (all || record_kept(call, present, error));
}

/* Those of one checkout, or with -1 those of all the projects that the folder is for. */
static gboolean forget_checkpoints(const struct tree_call *call, gint64 checkout,
                                   struct history_forgetting *result, GError **error)
{
    g_autoptr(GPtrArray) checkpoints = db_checkpoint_list(call_db(call), checkout, error);
    gboolean only_own = checkout < 0 && call->folder->kind == FOLDER_MEMORY;

    for (guint i = 0; checkpoints && i < checkpoints->len; i++) {
        const struct db_checkpoint *checkpoint = checkpoints->pdata[i];
        g_autoptr(DbCheckout) owner = NULL;

        if (!db_checkout_get(call_db(call), checkpoint->checkout, &owner, error))
            return FALSE;
        if (only_own && !(owner && tree_is_memory_of(call->folder, owner)))
            continue;
        if (!db_checkpoint_delete(call_db(call), checkpoint, error))
            return FALSE;
        result->found = TRUE;
        result->checkpoints++;
    }
    return checkpoints != NULL;
}

/* A further handoffs folder is for no project in particular. */
static gboolean is_for_projects(const struct tree_folder *folder)
{
    return folder->kind == FOLDER_MEMORY || folder == project_first_handoffs(folder->tree);
}

static gboolean shows_checkpoint(const char *path)
{
    static const char *const views[] = {"wip.md", "wip.patch", "wip-state.json", NULL};

    return path_is_baton(path) && g_strv_contains(views, path_below(path, BATON));
}

static gboolean forget(const struct tree_call *call, const char *path, gboolean all,
                       struct history_forgetting *result, GError **error)
{
    result->is_checkpoint = shows_checkpoint(path);
    text_replace(&result->path,
                 result->is_checkpoint ? g_strdup(path) : follow_renames(call, path, error));
    if (result->is_checkpoint)
        return forget_checkpoints(call, call->caller->checkout_id, result, error);
    return result->path && forget_files(call, all, result, error) &&
           (*path || !all || !is_for_projects(call->folder) ||
            forget_checkpoints(call, -1, result, error));
}

static gboolean release_copies(const struct tree_call *call, GError **error)
{
    struct db *db = call_db(call);

    return db_begin(db, DB_DURABLE, error) &&
           db_end(db, db_version_release_copies(db, call->folder->id, error), error);
}

gboolean history_forget(const struct tree_call *call, const char *path,
                        enum history_forget_flags flags, struct history_forgetting *result,
                        GError **error)
{
    struct db *db = call_db(call);
    gboolean dry_run = (flags & FORGET_DRY_RUN) != 0;

    if (!sessions_register(call->folder->tree, call->caller, call->now, error) ||
        !index_apply_removals(call->folder, TRUE, call->now, error) ||
        !db_begin(db, DB_DURABLE, error))
        return FALSE;

    gboolean ok = forget(call, path, (flags & FORGET_FILES) != 0, result, error);
    if (!db_end(db, ok && !dry_run, error))
        return ok && dry_run;
    return tree_settle(call->folder, TRUE, call->now, error) &&
           (!(flags & FORGET_NO_COPY) || release_copies(call, error));
}

gboolean history_scrub(struct tree *tree, GError **error)
{
    struct db *db = tree->db;

    for (gboolean indexed = FALSE; !indexed;)
        if (!search_catch_up(tree, &indexed, error))
            return FALSE;
    g_datalist_clear(&tree->caches);
    return db_begin(db, DB_DURABLE, error) &&
           db_end(db,
                  db_content_detach(db, error) && db_content_collect(db, error) &&
                      db_passage_compact(db, error),
                  error) &&
           db_rewrite(db, error);
}
