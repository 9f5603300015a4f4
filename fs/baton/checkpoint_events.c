#include "fs/baton/checkpoint_events.h"

#include "fs/baton/checkpoint_views.h"
#include "fs/baton/claims.h"
#include "fs/baton/format/checkpoint.h"
#include "store/base/timers.h"
#include "store/db/claim.h"
#include "store/text/utf8.h"

/* A client also writes handoffs, memory and scratch files, which are no work in the checkout. */
static gboolean note_edit(const struct tree_call *call, struct db_checkpoint *own,
                          const struct hook_event *event, GError **error)
{
    const struct checkout *checkout = call->caller->checkout;
    const char *path = checkout ? path_below(event->path, checkout->root) : NULL;

    if (!path)
        return TRUE;

    g_autofree char *shown = text_escape(path);
    g_autofree char *action = g_strconcat(event->text, " ", shown, NULL);
    checkpoint_set(&own->state, "last_action", action);
    return checkpoints_save(call, own, NULL, error);
}

/* The summary is no new work, and so does not keep a checkpoint from retiring. */
static gboolean note_summary(const struct tree_call *call, struct db_checkpoint *own,
                             const char *summary, GError **error)
{
    text_replace(&own->summary, g_strdup(summary));
    return own->active ? db_checkpoint_save(call_db(call), own, error)
                       : checkpoints_save(call, own, NULL, error);
}

static gboolean restart(const struct tree_call *call, struct db_checkpoint *own,
                        const struct uncommitted *work, char **reply, GError **error)
{
    g_autoptr(Uncommitted) kept = uncommitted_decode(own->uncommitted);
    const struct uncommitted *shown = kept ? kept : work;

    if (!own->active)
        return TRUE;
    own->ended = own->closed = FALSE;
    if (!db_checkpoint_save(call_db(call), own, error))
        return FALSE;
    if (!own->state && !(shown && shown->count > 0))
        return TRUE;

    g_autoptr(GBytes) text = checkpoint_show(call, own, CHECKPOINT_FOR_HOOK, error);
    *reply = text ? bytes_to_text(text) : NULL;
    return text != NULL;
}

/* A session that only looked at a worktree has not left the changes that were there before. */
static gboolean end(const struct tree_call *call, struct db_checkpoint *own,
                    const struct uncommitted *work, GError **error)
{
    const struct caller *caller = call->caller;
    gboolean has_worked =
        work && work->count > 0 && (!caller->started || work->newest >= caller->began);

    if (!db_claim_delete_session(call_db(call), caller->session_id, error))
        return FALSE;
    if (!own->active && !has_worked)
        return TRUE;
    if (!own->active && !checkpoints_save(call, own, NULL, error))
        return FALSE;
    own->ended = TRUE;
    return db_checkpoint_save(call_db(call), own, error) &&
           checkpoints_review(call, caller->for_reading, error);
}

static gboolean apply_event(const struct tree_call *call, const struct hook_event *event,
                            char **reply, GError **error)
{
    const struct uncommitted *work = repo_query_work(call->caller->for_reading);

    if (event->kind == HOOK_BEFORE_EDIT)
        return claims_guard(call, event->path, reply, error);
    if (!checkpoints_review(call, call->caller->for_reading, error))
        return FALSE;

    g_autoptr(DbCheckpoint) own = checkpoints_own(call, error);
    switch (own ? event->kind : 0) {
    case HOOK_EDIT:
        return note_edit(call, own, event, error);
    case HOOK_ERROR:
        checkpoint_set(&own->state, "last_error", event->text);
        return checkpoints_save(call, own, NULL, error);
    case HOOK_TODOS:
        checkpoint_change_todos(&own->state, &own->todos, event->text);
        return checkpoints_save(call, own, NULL, error);
    case HOOK_BEFORE_COMPACTION:
        return checkpoints_save(call, own, work, error);
    case HOOK_SUMMARY:
        return note_summary(call, own, event->text, error);
    case HOOK_COMPACTED:
    case HOOK_RESUMED:
        return restart(call, own, work, reply, error);
    case HOOK_END:
        return end(call, own, work, error);
    default:
        return own != NULL;
    }
}

static gboolean takes_worktree(enum hook_kind kind)
{
    return kind == HOOK_BEFORE_COMPACTION || kind == HOOK_END;
}

gboolean checkpoint_events_ask(G_GNUC_UNUSED const struct tree_call *call,
                               const struct hook_event *event, struct repo_query *query,
                               G_GNUC_UNUSED GError **error)
{
    if (event->kind == HOOK_COMPACTED || event->kind == HOOK_RESUMED)
        query->topics |= REPO_QUERY_WORK;
    if (takes_worktree(event->kind)) {
        query->topics |= REPO_QUERY_WORK | REPO_QUERY_PATCH;
        query->patience_ms = PATIENCE_WANTED_MS;
    }
    return TRUE;
}

gboolean checkpoint_events_answer(const struct tree_call *call, const struct hook_event *event,
                                  struct hook_reply *reply, GError **error)
{
    struct db *db = call_db(call);
    g_autofree char *text = NULL;

    if (event->kind == HOOK_START || event->kind == HOOK_PROMPT || event->kind == HOOK_READ)
        return TRUE;
    if (!db_begin(db, takes_worktree(event->kind) ? DB_DURABLE : DB_RELAXED, error) ||
        !db_end(db, apply_event(call, event, &text, error), error))
        return FALSE;
    if (text)
        g_string_append(reply->for_model, text);
    return TRUE;
}
