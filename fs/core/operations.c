/* The operations of tree.h that change things or look at them: checks, callers' views,
 * transactions. */
#include <stdio.h>

#include "fs/core/caller_view.h"
#include "fs/core/feature.h"
#include "fs/core/files.h"
#include "fs/core/long_move.h"
#include "fs/core/render_cache.h"
#include "fs/core/sessions.h"
#include "store/os/fs.h"

const struct rules *rules_for(const struct tree_call *call, const char *path)
{
    const struct rules *rules = call->folder->rules;

    if (path_is_baton(path))
        return call->folder->tree->view_rules;
    return rules->for_git && caller_habits(call->caller).tracks_files ? rules->for_git : rules;
}

static gboolean look_once(const struct tree_call *call, const char *path, struct item *item,
                          GError **error)
{
    if (render_cache_recall(call, path, item))
        return TRUE;
    if (!rules_for(call, path)->look(call, path, item, error))
        return FALSE;
    render_cache_keep(call, path, item);
    return TRUE;
}

gboolean tree_look(const struct tree_call *call, const char *path, struct item *item,
                   GError **error)
{
    g_autoptr(GError) missing = NULL;

    tree_register(call->folder->tree, call->caller, call->now);
    if (strlen(path_name(path)) > LIMIT_NAME_BYTES)
        return failure_on(error, ENAMETOOLONG, path);
    /* On a full disk, half of a move is better to read than nothing. */
    long_move_finish_within(call->folder, path, call->now, NULL);
    if (caller_view_get(call, CALLER_VIEW_ABSENT, path))
        return failure_on(error, ENOENT, path);
    if (look_once(call, path, item, &missing) ||
        (missing->code == ENOENT && caller_view_get(call, CALLER_VIEW_OWN_WRITE, path)))
        return caller_view_apply_own_write(call, path, item, error);
    g_propagate_error(error, g_steal_pointer(&missing));
    return FALSE;
}

gboolean tree_stat(const struct tree_call *call, const char *path, struct tree_stat *stat,
                   GError **error)
{
    g_auto(Item) item = {0};

    if (!tree_look(call, path, &item, error))
        return FALSE;
    *stat = item.stat;
    return TRUE;
}

gboolean tree_lookup(const struct tree_call *call, const char *path, struct tree_stat *stat,
                     GError **error)
{
    const struct rules *rules = rules_for(call, path);
    g_auto(Item) item = {0};

    tree_register(call->folder->tree, call->caller, call->now);
    if (!rules->quick_stat || caller_view_get(call, CALLER_VIEW_ABSENT, path) ||
        !rules->quick_stat(call, path, &item))
        return tree_stat(call, path, stat, error);
    *stat = item.stat;
    stat->is_quick = TRUE;
    return TRUE;
}

gboolean tree_is_common(const struct tree_folder *folder, const char *path)
{
    return !path_is_baton(path) && !caller_view_differs(folder, path) &&
           folder->rules->is_common(folder, path);
}

GBytes *tree_peek(const struct tree_call *call, const char *path, GError **error)
{
    g_auto(Item) item = {0};

    return tree_look(call, path, &item, error) ? item_bytes(call, &item, error) : NULL;
}

GPtrArray *tree_list(const struct tree_call *call, const char *path, GError **error)
{
    tree_register(call->folder->tree, call->caller, call->now);
    long_move_finish_within(call->folder, path, call->now, NULL);

    g_autofree char *moved = long_move_source(call->folder);
    GPtrArray *names = rules_for(call, path)->list(call, path, error);
    for (guint i = names ? names->len : 0; i > 0; i--) {
        g_autofree char *child = path_join(path, ((struct tree_name *)names->pdata[i - 1])->name);

        if (caller_view_get(call, CALLER_VIEW_ABSENT, child) || g_strcmp0(child, moved) == 0)
            g_ptr_array_remove_index(names, i - 1);
    }
    return names;
}

gboolean tree_may_write(const struct tree_call *call, const char *path, GError **error)
{
    const struct rules *rules = rules_for(call, path);

    return (!rules->may_write || rules->may_write(call, path, error)) &&
           files_check_path(path, error) &&
           long_move_finish(call->folder, path, call->now, error) &&
           sessions_register(call->folder->tree, call->caller, call->now, error);
}

gboolean tree_may_add(const struct tree_folder *folder, const char *path, const char *data,
                      gsize size, guint *lines, GError **error)
{
    return !folder->rules->may_add || folder->rules->may_add(path, data, size, lines, error);
}

gboolean tree_check_write(const struct tree_call *call, const char *path, GBytes *before,
                          const struct tree_change *piece, GError **error)
{
    const struct rules *rules = rules_for(call, path);

    return !rules->check_write || (tree_may_write(call, path, error) &&
                                   rules->check_write(call, path, before, piece, error));
}

static gboolean begin(const struct tree_call *call, const char *path, enum db_durability durability,
                      GError **error)
{
    return tree_may_write(call, path, error) && db_begin(call_db(call), durability, error);
}

/* What a session has changed, it must see as it now is. */
static void drop_own_views(const struct tree_call *call, const char *path)
{
    caller_view_clear(call, CALLER_VIEW_OWN_WRITE, path);
    caller_view_clear(call, CALLER_VIEW_ABSENT, path);
}

gboolean tree_create(const struct tree_call *call, const char *path, guint32 mode,
                     const char *target, GError **error)
{
    /* An empty file is no content yet: the commit that fills it makes both durable. */
    if (!begin(call, path, S_ISREG(mode) ? DB_RELAXED : DB_DURABLE, error))
        return FALSE;

    gboolean ok = rules_for(call, path)->create(call, path, mode, target, error);
    if (ok)
        drop_own_views(call, path);
    return db_end(call_db(call), ok, error);
}

gboolean tree_write(const struct tree_call *call, const char *path,
                    const struct tree_change *change, GError **error)
{
    if (!begin(call, path, DB_DURABLE, error))
        return FALSE;
    caller_view_clear(call, CALLER_VIEW_ABSENT, path);
    if (!rules_for(call, path)->is_generated(call, path) || change->append)
        caller_view_clear(call, CALLER_VIEW_OWN_WRITE, path);

    gboolean ok = rules_for(call, path)->write(call, path, change, error);
    FOR_FEATURES (feature, call->folder->tree, text_written)
        if (ok && caller_takes_text_in(call->caller))
            ok = (*feature)->text_written(call, change->bytes, error);
    return db_end(call_db(call), ok, error);
}

static gboolean abandon(const struct tree_call *call, const char *path, GBytes *bytes,
                        GError **error)
{
    struct db_entry draft = {.folder = call->folder->id,
                             .path = (char *)path,
                             .mode = S_IFREG | 0644,
                             .mtime = call->now,
                             .content = db_content_put(call_db(call), bytes, 0, error)};

    return draft.content && files_record(call, &draft, VERSION_ABANDON, error);
}

void tree_abandon(const struct tree_call *call, const char *path, GBytes *bytes)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *kept_path = NULL;
    const struct rules *rules = rules_for(call, path);
    struct tree_call there = *call;

    if (g_bytes_get_size(bytes) == 0 ||
        (rules->find_keeper && !rules->find_keeper(call, path, &there, &kept_path)))
        return;
    if (!begin(call, path, DB_DURABLE, &error) ||
        !db_end(call_db(call), abandon(&there, kept_path ? kept_path : path, bytes, &error),
                &error))
        g_warning("cannot keep an abandoned draft in %s: %s", call->folder->path, error->message);
}

gboolean tree_set_attributes(const struct tree_call *call, const char *path,
                             struct tree_attributes attributes, GError **error)
{
    return begin(call, path, DB_RELAXED, error) &&
           db_end(call_db(call),
                  rules_for(call, path)->set_attributes(call, path, attributes, error), error);
}

gboolean tree_remove(const struct tree_call *call, const char *path, GError **error)
{
    if (!begin(call, path, DB_DURABLE, error))
        return FALSE;

    gboolean generated = rules_for(call, path)->is_generated(call, path);
    gboolean ok = rules_for(call, path)->remove(call, path, error);
    drop_own_views(call, path);
    if (generated)
        caller_view_hide(call, path);
    return db_end(call_db(call), ok, error);
}

/* A generated file cannot leave. The new name gets a plain copy, and the old hides for a moment. */
static gboolean copy_away(const struct tree_call *call, const char *from, const char *to,
                          GError **error)
{
    g_auto(Item) item = {0};
    g_autoptr(GBytes) bytes =
        tree_look(call, from, &item, error) ? item_bytes(call, &item, error) : NULL;
    struct tree_change change = {bytes, FALSE, {item.stat.mode, item.stat.mtime}};

    if (!bytes || !rules_for(call, to)->write(call, to, &change, error))
        return FALSE;
    caller_view_hide(call, from);
    return TRUE;
}

static gboolean rename_within(const struct tree_call *call, const char *from, const char *to,
                              unsigned flags, GError **error)
{
    const struct rules *rules = rules_for(call, path_is_baton(from) ? from : to);
    gboolean generated = rules_for(call, from)->is_generated(call, from);
    gboolean onto_generated = rules_for(call, to)->is_generated(call, to);
    struct tree_stat existing;

    if (flags & ~(FS_RENAME_TO_FREE_NAME | FS_RENAME_SWAP))
        return failure_on(error, EINVAL, to);
    if ((flags & FS_RENAME_TO_FREE_NAME) && tree_stat(call, to, &existing, NULL))
        return failure_on(error, EEXIST, to);
    if ((flags & FS_RENAME_SWAP) && (generated || onto_generated || rules != call->folder->rules))
        return failure(error, EINVAL, "a generated file cannot be exchanged");
    caller_view_clear(call, CALLER_VIEW_ABSENT, to);
    if (!onto_generated)
        caller_view_clear(call, CALLER_VIEW_OWN_WRITE, to);

    gboolean ok = flags & FS_RENAME_SWAP ? files_exchange(call, from, to, error)
                  : generated            ? copy_away(call, from, to, error)
                                         : rules->rename(call, from, to, error);
    caller_view_clear(call, CALLER_VIEW_OWN_WRITE, from);
    return ok;
}

gboolean tree_rename(const struct tree_call *call, const char *from, const char *to, unsigned flags,
                     GError **error)
{
    if (g_str_equal(from, to))
        return TRUE;
    if (!tree_may_write(call, from, error) || !begin(call, to, DB_DURABLE, error))
        return FALSE;

    return db_end(call_db(call), rename_within(call, from, to, flags, error), error);
}
