#include "fs/tree/forget.h"

#include "fs/tree/actor.h"
#include "fs/tree/baton.h"
#include "fs/tree/files.h"
#include "fs/tree/latest.h"
#include "fs/tree/pages.h"
#include "fs/tree/search.h"
#include "store/db/base.h"
#include "store/db/passage.h"
#include "store/db/sync.h"

#define MAX_RENAMES 100

/* The versions of one name from its arrival to its departure. A rename keeps the content's id. */
struct life {
    GPtrArray *versions; /* borrowed */
    gboolean ended, doomed;
};

static gboolean is_departure(const struct db_version *version)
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
        life->ended = is_departure(version);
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

        if (g_str_equal(version->path, path) ||
            (life->ended && is_editors_copy(version->path, path)) ||
            (life->ended && version->content && g_hash_table_contains(contents, &version->content)))
            return TRUE;
    }
    return FALSE;
}

/* The path's own versions, and those of every ended life that shares a content with them. */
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
        if (entry &&
            (S_ISDIR(entry->mode) || (entry->role == ROLE_PAGE && index_page_number(at) > 1))) {
            error_set(error, EINVAL,
                      S_ISDIR(entry->mode) ? "%s is a folder; name a file"
                                           : "%s is a page of the notes; name " INDEX_NAME,
                      *at ? at : call->folder->path);
            return NULL;
        }
        if (entry || !last || !is_departure(last) || !last->other)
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

    if (!pages_is_notes(call, present->path))
        return !present->id || files_delete(call, present, error);
    return index_state_load(call, &state, error) &&
           pages_save_notes(call, &state, notes_new(nothing, NULL, call->now), FILES_KEEP,
                            VERSION_DELETE, error);
}

/* The pages quote a topic's description, and sessions remember the pages that they were shown. */
static gboolean forget_records(const struct tree_call *call, GHashTable *paths, gint64 kept,
                               struct tree_forgetting *result, GError **error)
{
    struct db *db = call_db(call);
    gint64 folder = call->folder->id;
    GHashTableIter iter;
    gpointer path;

    g_hash_table_iter_init(&iter, paths);
    while (g_hash_table_iter_next(&iter, &path, NULL)) {
        gint64 count, time;

        if (!db_shared_count(db, folder, path, &count, &time, error) ||
            !db_shared_forget(db, folder, path, kept, error) ||
            !db_held_delete(db, folder, path, error) || !db_base_forget(db, folder, path, error))
            return FALSE;
        result->shared += count;
        result->shared_time = MAX(result->shared_time, time);
    }
    return call->folder->kind != FOLDER_MEMORY || db_memory_set_stale(db, folder, TRUE, error);
}

static gboolean forget(const struct tree_call *call, gboolean all, struct tree_forgetting *result,
                       GError **error)
{
    struct db_version_filter filter = {.folder = call->folder->id};
    g_autoptr(DbEntry) present = pages_find_present(call, result->path, error);
    g_autoptr(GPtrArray) versions = present && (!all || delete_present(call, present, error))
                                        ? db_version_list(call_db(call), filter, error)
                                        : NULL;

    if (!versions)
        return FALSE;

    g_autoptr(GPtrArray) doomed = find_doomed(versions, result->path);
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    gint64 kept = all ? 0 : present->content;
    result->found = doomed->len > 0 || present->content;
    g_hash_table_add(paths, result->path);
    for (guint i = 0; i < doomed->len; i++) {
        const struct db_version *version = doomed->pdata[i];

        g_hash_table_add(paths, version->path);
        result->versions +=
            version->content && version->content != kept && version->action != VERSION_MOVE_IN;
        if (!db_version_delete(call_db(call), version, error))
            return FALSE;
    }
    return forget_records(call, paths, kept, result, error) &&
           (!kept || files_record(call, present, VERSION_WRITE, error));
}

gboolean tree_forget(const struct tree_call *call, const char *path, gboolean all, gboolean dry_run,
                     struct tree_forgetting *result, GError **error)
{
    struct db *db = call_db(call);

    *result = (struct tree_forgetting){.path = follow_renames(call, path, error)};
    if (!result->path || !actor_meet(call->folder->tree, call->caller, call->now, error) ||
        !db_begin(db, DB_DURABLE, error))
        return FALSE;

    gboolean ok = forget(call, all, result, error);
    if (!db_end(db, ok && !dry_run, error))
        return ok && dry_run;
    return tree_settle(call->folder, TRUE, call->now, error);
}

gboolean tree_scrub(struct tree *tree, GError **error)
{
    struct db *db = tree->db;

    for (gboolean indexed = FALSE; !indexed;)
        if (!search_catch_up(tree, G_TIME_SPAN_SECOND, &indexed, error))
            return FALSE;
    g_hash_table_remove_all(tree->digests);
    return db_begin(db, DB_DURABLE, error) &&
           db_end(db,
                  db_content_detach(db, error) && db_content_collect(db, error) &&
                      db_passage_compact(db, error),
                  error) &&
           db_rewrite(db, error);
}
