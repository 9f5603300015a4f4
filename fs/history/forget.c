#include "fs/history/forget.h"

#include "fs/core/files.h"
#include "fs/core/long_move.h"
#include "fs/core/project_folders.h"
#include "fs/core/sessions.h"
#include "fs/handoffs/latest.h"
#include "fs/history/search.h"
#include "fs/memory/index.h"
#include "fs/memory/index_git.h"
#include "store/db/checkpoint.h"
#include "store/db/given.h"
#include "store/db/last_read.h"
#include "store/db/rewrite.h"
#include "store/db/sync.h"

#define MAX_RENAMES 100
#define PATHS_IN_SLICE 32

/*
 * A life is the versions of one name while a file had it. A rename keeps the content's id. So with
 * the lives at and below the path go all ended lives that share a content with one that goes.
 */
struct slice {
    const struct tree_call *call;
    gboolean all, is_dry_run;
    struct history_forgetting *result;
    gint64 own_content; /* of what is now at the path whose turn it is */
    GArray *contents;   /* of the versions that have gone, and yet to be followed */
};

/* Which lives of a path go. Any other value is a content: the ended ones that have had it. */
enum {
    ALL_LIVES = -1,
    ENDED_LIVES = -2,
};

static gboolean ends_life(const struct db_version *version)
{
    return version->action == VERSION_DELETE || version->action == VERSION_MOVE_OUT ||
           version->action == VERSION_CONSUME;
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

static gboolean forget_records(const struct slice *s, const char *path, gint64 kept, GError **error)
{
    struct db *db = call_db(s->call);
    gint64 folder = s->call->folder->id, count, time;

    if (!db_shared_count(db, folder, path, &count, &time, error))
        return FALSE;
    s->result->shared += count;
    s->result->shared_time = MAX(s->result->shared_time, time);
    return db_shared_forget(db, folder, path, kept, error) &&
           db_held_delete(db, folder, path, error) && db_last_read_forget(db, folder, path, error);
}

/* A version is no loss if a file that stays has its text. */
static gboolean count_version(const struct slice *s, const struct db_version *version,
                              GError **error)
{
    if (!version->content || version->action == VERSION_MOVE_IN ||
        !g_hash_table_add(s->result->seen_ids, g_memdup2(&version->id, sizeof version->id)))
        return TRUE;

    g_autoptr(GPtrArray) holders =
        db_entry_paths_of_content(call_db(s->call), version->folder, version->content, error);
    gboolean is_held = version->content == s->own_content;
    for (guint i = 0; holders && i < holders->len; i++)
        is_held |= path_below(holders->pdata[i], s->result->path) != NULL;
    s->result->versions += s->all || !is_held;
    return holders != NULL;
}

/* The records of a path at or below the one that was named wait for its own turn. */
static gboolean delete_version(const struct slice *s, const struct db_version *version,
                               GError **error)
{
    gboolean is_newly_outside = !path_below(version->path, s->result->path) &&
                                g_hash_table_add(s->result->seen_paths, g_strdup(version->path));

    s->result->found = TRUE;
    if (version->content)
        g_array_append_val(s->contents, version->content);
    return count_version(s, version, error) &&
           db_version_delete(call_db(s->call), version, error) &&
           (!is_newly_outside || forget_records(s, version->path, 0, error));
}

static gboolean delete_lives(const struct slice *s, const char *path, gint64 which, GError **error)
{
    struct db_version_filter filter = {.folder = s->call->folder->id, .path = path};
    g_autoptr(GPtrArray) versions = db_version_list(call_db(s->call), filter, error);
    gboolean has_content = FALSE;

    for (guint i = 0, first = 0; versions && i < versions->len; i++) {
        const struct db_version *version = versions->pdata[i];

        has_content |= version->content == which;
        if (which != ALL_LIVES && !ends_life(version))
            continue;
        for (; first <= i; first++)
            if ((which < 0 || has_content) && !delete_version(s, versions->pdata[first], error))
                return FALSE;
        has_content = FALSE;
    }
    return versions != NULL;
}

static gboolean follow_contents(const struct slice *s, GError **error)
{
    for (guint i = 0; i < s->contents->len; i++) {
        gint64 content = g_array_index(s->contents, gint64, i);
        g_autoptr(GPtrArray) paths =
            db_version_paths_of_content(call_db(s->call), s->call->folder->id, content, error);

        for (guint j = 0; paths && j < paths->len; j++)
            if (!delete_lives(s, paths->pdata[j], content, error))
                return FALSE;
        if (!paths)
            return FALSE;
    }
    g_array_set_size(s->contents, 0);
    return TRUE;
}

/* The notes stand for their pages. */
static gboolean forget_path(struct slice *s, const char *path, GError **error)
{
    struct history_forgetting *result = s->result;
    g_autoptr(DbEntry) present = index_find_present(s->call, path, error);

    if (!present || present->role == ROLE_PAGE)
        return present && delete_lives(s, path, ALL_LIVES, error) && follow_contents(s, error);

    gboolean exists = present->id || present->content;
    result->is_folder |= S_ISDIR(present->mode);
    result->found |= exists;
    result->files += s->all && exists && !S_ISDIR(present->mode);
    s->own_content = s->all ? 0 : present->content;

    /* In a dry run, what was in a folder is back by its turn. */
    gboolean goes = s->all && !(s->is_dry_run && S_ISDIR(present->mode));

    /* What stays is nobody's work, or undoing the caller's session would remove the file. */
    struct tree_call nobody = tree_own_call(s->call->folder, s->call->now);
    return (!goes || delete_present(s->call, present, error)) &&
           delete_lives(s, path, ALL_LIVES, error) && follow_contents(s, error) &&
           forget_records(s, path, s->own_content, error) &&
           (!s->own_content || files_record(&nobody, present, VERSION_WRITE, error));
}

static gboolean forget_editors_copies(const struct slice *s, GError **error)
{
    const char *path = s->result->path;
    g_autoptr(GPtrArray) similar =
        db_version_paths_containing(call_db(s->call), s->call->folder->id, path_name(path), error);

    for (guint i = 0; similar && i < similar->len; i++)
        if (is_editors_copy(similar->pdata[i], path) &&
            !delete_lives(s, similar->pdata[i], ENDED_LIVES, error))
            return FALSE;
    return similar && follow_contents(s, error);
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

/* Lists the paths so that each has its turn before its folder. */
static gboolean begin(const struct tree_call *call, const char *path,
                      struct history_forgetting *result, GError **error)
{
    text_replace(&result->path, follow_renames(call, path, error));
    if (!result->path || !(result->left = db_version_paths_with_present(
                               call_db(call), call->folder->id, result->path, error)))
        return FALSE;
    result->is_folder |= !*result->path || result->left->len > 0;
    if (*result->path || call->folder->kind == FOLDER_MEMORY)
        g_ptr_array_insert(result->left, 0, g_strdup(*result->path ? result->path : INDEX_NAME));
    result->seen_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    result->seen_ids = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return TRUE;
}

/* The pages quote a topic's description, and sessions remember the pages that they were shown. */
static gboolean forget_rest(const struct slice *s, GError **error)
{
    const struct tree_call *call = s->call;
    gboolean is_whole = !*s->result->path;

    return (is_whole || forget_editors_copies(s, error)) &&
           db_last_read_forget(call_db(call), call->folder->id, NULL, error) &&
           (call->folder->kind != FOLDER_MEMORY || index_git_take_back(call, error)) &&
           (!is_whole || !s->all || !is_for_projects(call->folder) ||
            forget_checkpoints(call, -1, s->result, error));
}

static gboolean forget_slice(const struct tree_call *call, const char *path,
                             enum history_forget_flags flags, struct history_forgetting *result,
                             gboolean *complete, GError **error)
{
    g_autoptr(GArray) contents = g_array_new(FALSE, FALSE, sizeof(gint64));
    struct slice s = {
        call, (flags & FORGET_FILES) != 0, (flags & FORGET_DRY_RUN) != 0, result, 0, contents};

    *complete = result->is_checkpoint = shows_checkpoint(path);
    if (result->is_checkpoint) {
        text_replace(&result->path, g_strdup(path));
        return forget_checkpoints(call, call->caller->checkout_id, result, error);
    }
    if (!result->left)
        return begin(call, path, result, error);
    for (guint i = 0; i < PATHS_IN_SLICE && result->left->len > 0; i++) {
        char *next = g_ptr_array_steal_index(result->left, result->left->len - 1);

        if (g_hash_table_add(result->seen_paths, next) && !forget_path(&s, next, error))
            return FALSE;
    }
    *complete = result->left->len == 0;
    return !*complete || forget_rest(&s, error);
}

static void leave_folder(struct history_forgetting *result)
{
    g_clear_pointer(&result->left, g_ptr_array_unref);
    g_clear_pointer(&result->seen_paths, g_hash_table_unref);
    g_clear_pointer(&result->seen_ids, g_hash_table_unref);
}

void history_forgetting_clear(struct history_forgetting *result)
{
    leave_folder(result);
    g_clear_pointer(&result->path, g_free);
}

static gboolean release_copies(const struct tree_call *call, GError **error)
{
    struct db *db = call_db(call);

    return db_begin(db, DB_DURABLE, error) &&
           db_end(db, db_version_release_copies(db, call->folder->id, error), error);
}

gboolean history_forget(const struct tree_call *call, const char *path,
                        enum history_forget_flags flags, struct history_forgetting *result,
                        gboolean *complete, GError **error)
{
    struct db *db = call_db(call);
    gboolean dry_run = (flags & FORGET_DRY_RUN) != 0, is_still;

    *complete = FALSE;
    if (!long_move_advance(call->folder, call->now, &is_still, error))
        return FALSE;
    if (!is_still)
        return TRUE;
    if (!sessions_register(call->folder->tree, call->caller, call->now, error) ||
        !index_apply_removals(call->folder, TRUE, call->now, error) ||
        !db_begin(db, DB_DURABLE, error))
        return FALSE;

    /* What conversations were given does not say where it came from, so all of that goes. */
    gboolean ok = forget_slice(call, path, flags, result, complete, error) &&
                  (!*complete || db_given_prune(db, 0, error));
    if (*complete)
        leave_folder(result);
    if (!db_end(db, ok && !dry_run, error))
        return ok && dry_run;
    return !*complete || (tree_settle(call->folder, TRUE, call->now, error) &&
                          (!(flags & FORGET_NO_COPY) || release_copies(call, error)));
}

struct scrub {
    struct tree *tree;
    gint64 next_content;
    tree_ended_func *ended;
    gpointer data;
};

/* A rewrite that has begun already has copied what this one is to remove. */
static gboolean collect_slice(gpointer data, gboolean *complete, GError **error)
{
    struct scrub *scrub = data;
    struct db *db = scrub->tree->db;

    *complete = !scrub->next_content && !db_is_rewriting(db);
    return !scrub->next_content ||
           (db_begin(db, DB_RELAXED, error) &&
            db_end(db, db_content_collect(db, &scrub->next_content, TRUE, error), error));
}

static void end_scrub(const GError *error, gpointer data)
{
    g_autofree struct scrub *scrub = data;

    search_resume(scrub->tree, time_now());
    scrub->ended(error, scrub->data);
}

static void rewrite(const GError *error, gpointer data)
{
    struct scrub *scrub = data;

    if (error)
        end_scrub(error, scrub);
    else
        db_rewrite(scrub->tree->db, end_scrub, scrub);
}

void history_scrub(struct tree *tree, tree_ended_func *ended, gpointer data)
{
    struct scrub scrub = {tree, G_MAXINT64, ended, data};

    g_datalist_clear(&tree->caches);
    tree_in_slices(tree, collect_slice, rewrite, g_memdup2(&scrub, sizeof scrub));
}
