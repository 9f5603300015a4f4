#include "fs/core/long_move.h"

#include "fs/core/files_private.h"
#include "store/base/timers.h"
#include "store/db/move.h"

/* Lets the waiting requests through between two turns. */
#define PAUSE (SECOND / 200)

/* `move->source` stays NULL if none is under way. */
static gboolean find_move(const struct tree_folder *folder, struct db_move *move, GError **error)
{
    return !folder->mover || db_move_get(folder->tree->db, folder->id, move, error);
}

static gboolean is_within(const struct db_move *move, const char *path)
{
    return move->source && (path_below(path, move->source) || path_below(path, move->target));
}

static gboolean make_way(const struct tree_call *call, const struct db_entry *entry, const char *to,
                         GError **error)
{
    g_autoptr(DbEntry) there = files_prepare(call, to, error);

    if (!there || !there->id)
        return there != NULL;
    if (S_ISDIR(there->mode) && S_ISDIR(entry->mode))
        return db_entry_delete(call_db(call), there, error);

    /* It has come from the plain copy or from another machine meanwhile. */
    gsize length = strlen(to) - (path_is_markdown(to) ? strlen(".md") : 0);
    g_autofree char *stem = g_strndup(to, length);
    g_autofree char *aside = files_free_name(call, stem, to + length, error);
    return aside && files_move_now(call, there, aside, error);
}

static gboolean follow(const struct tree_call *call, const struct db_move *move,
                       struct db_entry *entry, GError **error)
{
    const struct rules *rules = call->folder->rules;
    g_autofree char *from = g_strdup(entry->path);
    g_autofree char *to = path_join(move->target, path_below(from, move->source));

    return make_way(call, entry, to, error) && files_move_alone(call, entry, to, error) &&
           (!rules->followed || S_ISDIR(entry->mode) || rules->followed(call, from, to, error));
}

static gboolean move_slice(const struct tree_call *call, const struct db_move *move, GError **error)
{
    g_autoptr(GPtrArray) last =
        db_entry_last_below(call_db(call), call->folder->id, move->source, LONG_MOVE_SLICE, error);
    g_autoptr(DbEntry) top = NULL;

    for (guint i = 0; last && i < last->len; i++)
        if (!follow(call, move, last->pdata[i], error))
            return FALSE;
    if (!last || last->len == LONG_MOVE_SLICE)
        return last != NULL;
    return files_find(call, move->source, &top, error) &&
           (!top || follow(call, move, top, error)) &&
           db_move_end(call_db(call), call->folder->id, error);
}

/* If a power cut undoes a slice, the record of the move is back too. */
gboolean long_move_advance(struct tree_folder *folder, gint64 now, gboolean *complete,
                           GError **error)
{
    struct tree_call call = {folder, folder->mover, now};
    struct db *db = folder->tree->db;
    g_auto(DbMove) move = {0};

    if (!find_move(folder, &move, error))
        return FALSE;
    *complete = !move.source;
    return *complete ||
           (db_begin(db, DB_RELAXED, error) && db_end(db, move_slice(&call, &move, error), error));
}

static gboolean finish(struct tree_folder *folder, gint64 now, GError **error)
{
    for (gboolean complete = FALSE; !complete;)
        if (!long_move_advance(folder, now, &complete, error))
            return FALSE;
    return TRUE;
}

static gboolean check_paths(const struct tree_call *call, const char *from, const char *to,
                            GError **error)
{
    gint64 bytes, depth;

    if (call->folder->rules->is_reserved(to))
        return failure(error, EPERM, "%s is a generated name", to);
    if (!files_check_path(to, error) ||
        !db_entry_reach(call_db(call), call->folder->id, from, &bytes, &depth, error))
        return FALSE;
    return ((gint64)strlen(to) + bytes <= LIMIT_PATH_BYTES &&
            path_depth(to) + depth <= LIMIT_DEPTH) ||
           failure_on(error, ENAMETOOLONG, to);
}

gboolean long_move_begin(const struct tree_call *call, const char *from, const char *to,
                         GError **error)
{
    struct tree_folder *folder = call->folder;

    if (!finish(folder, call->now, error) || !check_paths(call, from, to, error))
        return FALSE;
    g_clear_pointer(&folder->mover, caller_unref);
    folder->mover = caller_ref(call->caller);
    tree_wake(folder->tree, call->now);
    return files_create(call, to, S_IFDIR | 0700, NULL, error) &&
           files_touch_parent(call, from, error) &&
           db_move_begin(call_db(call), folder->id, from, to, error);
}

gboolean long_move_resume(struct tree_folder *folder, GError **error)
{
    g_auto(DbMove) move = {0};

    if (!db_move_get(folder->tree->db, folder->id, &move, error))
        return FALSE;
    if (move.source) {
        folder->mover = caller_ref(folder->tree->nobody);
        tree_wake(folder->tree, 1);
    }
    return TRUE;
}

void long_move_tick(struct tree_folder *folder, gint64 now)
{
    gint64 deadline = g_get_monotonic_time() + TREE_TURN_US;
    g_autoptr(GError) error = NULL;
    gboolean complete = !folder->mover;

    while (!complete && long_move_advance(folder, now, &complete, &error) &&
           g_get_monotonic_time() < deadline)
        continue;
    folder->move_has_failed = error != NULL;
    if (error)
        g_warning("cannot finish a rename in %s: %s", folder->path, error->message);
    if (complete)
        g_clear_pointer(&folder->mover, caller_unref);
    else
        tree_wake(folder->tree, now + (error ? MINUTE : PAUSE));
}

gboolean long_move_finish(struct tree_folder *folder, const char *path, gint64 now, GError **error)
{
    g_auto(DbMove) move = {0};

    if (!find_move(folder, &move, error))
        return FALSE;
    return !(move.source && (is_within(&move, path) || path_below(move.source, path) ||
                             path_below(move.target, path))) ||
           finish(folder, now, error);
}

gboolean long_move_finish_within(struct tree_folder *folder, const char *path, gint64 now,
                                 GError **error)
{
    g_auto(DbMove) move = {0};

    return find_move(folder, &move, error) &&
           (!is_within(&move, path) || finish(folder, now, error));
}

char *long_move_source(struct tree_folder *folder)
{
    g_auto(DbMove) move = {0};

    if (!folder->move_has_failed)
        find_move(folder, &move, NULL);
    return g_steal_pointer(&move.source);
}

gboolean tree_is_moving(const struct tree_folder *folder, const char *path)
{
    g_auto(DbMove) move = {0};

    return !folder->move_has_failed && find_move(folder, &move, NULL) && is_within(&move, path);
}
