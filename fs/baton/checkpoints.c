#include "fs/baton/checkpoints.h"

#include "fs/baton/format/checkpoint.h"
#include "fs/core/sessions.h"

/* What has become of the work that a checkpoint holds. */
enum fate {
    FATE_EMPTY,
    FATE_OPEN,
    FATE_COMMITTED,
    FATE_DISCARDED,
};

static gboolean is_stale(const struct tree *tree, const struct db_checkpoint *checkpoint,
                         gint64 now)
{
    return checkpoint->active < tree_stale_before(tree, now);
}

static gboolean is_over(const struct tree_call *call, const struct db_checkpoint *checkpoint)
{
    return checkpoint->ended || sessions_session_is_over(call->folder->tree, checkpoint->session);
}

static gboolean has_files(const struct db_checkpoint *checkpoint)
{
    g_autoptr(Uncommitted) work = uncommitted_decode(checkpoint->uncommitted);

    return work && work->count > 0;
}

struct db_checkpoint *checkpoints_own(const struct tree_call *call, GError **error)
{
    const struct caller *caller = call->caller;
    struct db_checkpoint *own =
        db_checkpoint_get(call_db(call), caller->checkout_id, caller->session_id, error);

    if (own && is_stale(call->folder->tree, own, call->now)) {
        db_checkpoint_free(own);
        own = g_new(struct db_checkpoint, 1);
        *own =
            (struct db_checkpoint){.checkout = caller->checkout_id, .session = caller->session_id};
    }
    return own;
}

static void forget_worktree(struct db_checkpoint *checkpoint)
{
    text_replace(&checkpoint->head, NULL);
    text_replace(&checkpoint->uncommitted, NULL);
    checkpoint->patch = checkpoint->taken = 0;
}

static gboolean take_worktree(const struct tree_call *call, struct db_checkpoint *checkpoint,
                              const struct uncommitted *work, GError **error)
{
    text_replace(&checkpoint->branch, g_strdup(call->caller->checkout->branch));
    text_replace(&checkpoint->head, g_strdup(call->caller->checkout->commit));
    text_replace(&checkpoint->uncommitted, uncommitted_encode(work));
    checkpoint->taken = call->now;
    checkpoint->patch = db_content_put(call_db(call), work->patch, checkpoint->patch, error);
    tree_note_change(call->folder->tree, call->now, g_bytes_get_size(work->patch));
    return checkpoint->patch != 0;
}

gboolean checkpoints_save(const struct tree_call *call, struct db_checkpoint *checkpoint,
                          const struct uncommitted *work, GError **error)
{
    const struct checkout *checkout = call->caller->checkout;
    gboolean has_patch = checkout && work && work->patch;

    /* Also after the clock was set back, what is noted after a patch is newer than that. */
    checkpoint->active = has_patch ? call->now : MAX(call->now, checkpoint->taken + 1);
    checkpoint->ended = checkpoint->closed = FALSE;
    if (!checkpoint->taken && checkout)
        text_replace(&checkpoint->branch, g_strdup(checkout->branch));
    return (!has_patch || take_worktree(call, checkpoint, work, error)) &&
           db_checkpoint_save(call_db(call), checkpoint, error);
}

/* A client tells only of changes to its todos, so those that are open outlast the rest. */
static gboolean retire(const struct tree_call *call, struct db_checkpoint *checkpoint,
                       GError **error)
{
    if (!checkpoint_has_open_todos(checkpoint->todos))
        return db_checkpoint_delete(call_db(call), checkpoint, error);
    forget_worktree(checkpoint);
    text_replace(&checkpoint->summary, NULL);
    text_replace(&checkpoint->state, NULL);
    checkpoint_change_todos(&checkpoint->state, &checkpoint->todos, "null");
    checkpoint->closed = is_over(call, checkpoint);
    return db_checkpoint_save(call_db(call), checkpoint, error);
}

/* Handoffs have the positive ones. */
static gint64 drift_key(const struct db_checkpoint *checkpoint)
{
    return -checkpoint->session;
}

/* A file that was committed and then changed again has another base, and other bytes. */
static enum fate fate_of(const struct db_checkpoint *checkpoint, const struct repo_query *query)
{
    const struct uncommitted *work = repo_query_work(query);
    const struct drift *drift = repo_query_drift(query, drift_key(checkpoint));
    g_autoptr(Uncommitted) then = uncommitted_decode(checkpoint->uncommitted);

    if (!then || then->count == 0)
        return FATE_EMPTY;
    for (guint i = 0; i < then->files->len; i++) {
        const struct uncommitted_file *old = uncommitted_at(then, i),
                                      *new = uncommitted_file(work, old->path);

        if (new ? g_str_equal(old->base, new->base) || g_str_equal(old->blob, new->blob)
                : work->count > work->files->len)
            return FATE_OPEN;
    }
    /* It may have been taken while the query ran. */
    if (!drift || !g_str_equal(drift->commit, checkpoint->head ? checkpoint->head : ""))
        return FATE_OPEN;
    return drift->landed ? FATE_COMMITTED : FATE_DISCARDED;
}

gboolean checkpoints_is_discarded(const struct db_checkpoint *checkpoint,
                                  const struct repo_query *query)
{
    return repo_query_work(query) && fate_of(checkpoint, query) == FATE_DISCARDED;
}

/* What the worktree holds after a session is what that session left, unless it handed that off. */
static gboolean close_checkpoint(const struct tree_call *call, struct db_checkpoint *checkpoint,
                                 const struct uncommitted *work, enum fate fate, GError **error)
{
    gint64 handed_off;

    checkpoint->closed = TRUE;
    if (!db_entry_last_handoff(call_db(call), checkpoint->session, &handed_off, error))
        return FALSE;
    return fate == FATE_DISCARDED || work->count == 0 || work->newest <= handed_off ||
           take_worktree(call, checkpoint, work, error);
}

static gboolean review(const struct tree_call *call, struct db_checkpoint *checkpoint,
                       const struct repo_query *query, GError **error)
{
    const struct uncommitted *work = repo_query_work(query);
    enum fate fate = fate_of(checkpoint, query);
    gboolean closing = !checkpoint->closed && work->patch && is_over(call, checkpoint);

    if (fate == FATE_COMMITTED && checkpoint->active <= checkpoint->taken)
        return retire(call, checkpoint, error);
    /* The session has gone on to other work since. */
    if (fate == FATE_COMMITTED)
        forget_worktree(checkpoint);
    if (closing && !close_checkpoint(call, checkpoint, work, fate, error))
        return FALSE;
    return (fate != FATE_COMMITTED && !closing) ||
           db_checkpoint_save(call_db(call), checkpoint, error);
}

static GPtrArray *list_fresh(const struct tree_call *call, GError **error)
{
    GPtrArray *all = db_checkpoint_list(call_db(call), call->caller->checkout_id, error);

    for (guint i = all ? all->len : 0; i-- > 0;)
        if (is_stale(call->folder->tree, all->pdata[i], call->now))
            g_ptr_array_remove_index(all, i);
    return all;
}

gboolean checkpoints_ask_fates(const struct tree_call *call, struct repo_query *query,
                               GError **error)
{
    if (!(query->topics & REPO_QUERY_WORK))
        return TRUE;

    g_autoptr(GPtrArray) all = list_fresh(call, error);
    for (guint i = 0; all && i < all->len; i++) {
        const struct db_checkpoint *checkpoint = all->pdata[i];

        if (!has_files(checkpoint))
            continue;

        struct drift *drift = drift_new(
            checkpoint->branch ? checkpoint->branch : "", checkpoint->head ? checkpoint->head : "",
            uncommitted_decode(checkpoint->uncommitted), g_ptr_array_new());
        drift->key = drift_key(checkpoint);
        g_ptr_array_add(query->drifts, drift);
    }
    return all != NULL;
}

gboolean checkpoints_review(const struct tree_call *call, const struct repo_query *query,
                            GError **error)
{
    if (!repo_query_work(query))
        return TRUE;

    g_autoptr(GPtrArray) all = list_fresh(call, error);
    for (guint i = 0; all && i < all->len; i++)
        if (!review(call, all->pdata[i], query, error))
            return FALSE;
    return all != NULL;
}

/* Sessions that end in turn on one dirty worktree each leave the same. */
static gboolean repeats_newer(const GPtrArray *left, guint index)
{
    const struct db_checkpoint *checkpoint = left->pdata[index];

    for (guint i = 0; i < index && !checkpoint->state && !checkpoint->todos && !checkpoint->summary;
         i++)
        if (checkpoint->closed &&
            g_strcmp0(((const struct db_checkpoint *)left->pdata[i])->uncommitted,
                      checkpoint->uncommitted) == 0)
            return TRUE;
    return FALSE;
}

/* One that could not be closed, as where git tells nothing, may have uncommitted work. */
GPtrArray *checkpoints_left(const struct tree_call *call, GError **error)
{
    const struct caller *caller = call->caller;
    GPtrArray *all = list_fresh(call, error);

    for (guint i = all ? all->len : 0; i-- > 0;) {
        const struct db_checkpoint *checkpoint = all->pdata[i];

        if (!caller->checkout || !caller->checkout->is_git ||
            checkpoint->session == caller->session_id ||
            (checkpoint->closed && !has_files(checkpoint)) || !is_over(call, checkpoint))
            g_ptr_array_remove_index(all, i);
    }
    for (guint i = all ? all->len : 0; i-- > 0;)
        if (repeats_newer(all, i))
            g_ptr_array_remove_index(all, i);
    return all;
}

GPtrArray *checkpoints_running(const struct tree_call *call, GError **error)
{
    GPtrArray *all = list_fresh(call, error);

    for (guint i = all ? all->len : 0; i-- > 0;)
        if (is_over(call, all->pdata[i]))
            g_ptr_array_remove_index(all, i);
    return all;
}

gboolean checkpoints_ask(const struct tree_call *call, struct repo_query *query, GError **error)
{
    g_autoptr(GPtrArray) left = checkpoints_left(call, error);

    for (guint i = 0; left && i < left->len; i++)
        query->topics |= REPO_QUERY_WORK |
                         (((struct db_checkpoint *)left->pdata[i])->closed ? 0 : REPO_QUERY_PATCH);
    return left != NULL;
}

gboolean checkpoints_follow_handoff(const struct tree_call *call, GError **error)
{
    g_autoptr(GPtrArray) all = list_fresh(call, error);

    for (guint i = 0; all && i < all->len; i++) {
        struct db_checkpoint *checkpoint = all->pdata[i];

        if ((checkpoint->session == call->caller->session_id || is_over(call, checkpoint)) &&
            !retire(call, checkpoint, error))
            return FALSE;
    }
    return all != NULL;
}

/* A worktree that is not where it was may have been moved, so that is no reason. */
gboolean checkpoints_prune(struct tree *tree, gint64 now, GError **error)
{
    g_autoptr(GPtrArray) all = db_checkpoint_list(tree->db, -1, error);

    for (guint i = 0; all && i < all->len; i++)
        if (is_stale(tree, all->pdata[i], now) &&
            !db_checkpoint_delete(tree->db, all->pdata[i], error))
            return FALSE;
    return all != NULL;
}
