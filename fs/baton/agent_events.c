#include "fs/baton/agent_events.h"

#include "fs/agents/clients.h"
#include "fs/baton/checkpoint_views.h"
#include "fs/baton/claims.h"
#include "fs/baton/format/checkpoint.h"
#include "fs/core/project_folders.h"
#include "fs/core/sessions.h"
#include "store/base/timers.h"
#include "store/db/claim.h"
#include "store/text/utf8.h"

struct hook_request {
    struct tree *tree;
    struct caller *caller;
    const struct hook_event *event;
    gint64 now;
    hook_func done;
    gpointer data;
};

/*
 * The event knows its session better than the process does, whose session file may be gone or be
 * the next one's. A name given to the client holds for its hooks, as for all else that it does.
 */
static struct caller *hook_caller(struct tree *tree, const struct caller *process, const char *id)
{
    struct caller *caller = caller_copy(process);
    g_autoptr(DbSession) known = NULL;

    if (process->kind == SESSION_NAMED || !*id)
        return caller;
    caller_set_agent_id(caller, client_with_session_files()->name, id);
    if (caller_is_agent(process))
        return caller;

    /* No client is among its ancestors, so its terminal says nothing of how long it lasts. */
    db_session_find(tree->db, caller->session, &known, NULL);
    text_replace(&caller->owner, known ? g_strdup(known->owner) : NULL);
    caller->kind = SESSION_AGENT;
    caller->started = 0;
    return caller;
}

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
    case HOOK_RESTART:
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

static void finish_request(gpointer data)
{
    g_autofree struct hook_request *request = data;
    g_autoptr(Caller) caller = request->caller;
    struct tree_call call = {project_first_handoffs(request->tree), caller, request->now};
    struct db *db = request->tree->db;
    g_autoptr(GError) error = NULL;
    g_autofree char *reply = NULL;

    /* Unless it is registered, its own claims would look like another session's. */
    if (call.folder &&
        (!sessions_register(request->tree, caller, request->now, &error) ||
         !db_begin(db, takes_worktree(request->event->kind) ? DB_DURABLE : DB_RELAXED, &error) ||
         !db_end(db, apply_event(&call, request->event, &reply, &error), &error)))
        g_warning("cannot record a hook's event: %s", error->message);
    request->done(reply ? reply : "", request->data);
}

void tree_hook(struct tree *tree, const struct caller *caller, const struct hook_event *event,
               gint64 now, hook_func done, gpointer data)
{
    struct hook_request *request = g_new(struct hook_request, 1);

    *request = (struct hook_request){
        tree, hook_caller(tree, caller, event->session), event, now, done, data};
    if (!caller->checkout || !(takes_worktree(event->kind) || event->kind == HOOK_RESTART)) {
        finish_request(request);
        return;
    }

    struct repo_query *query = repo_query_new(caller->checkout, "");
    query->topics = REPO_QUERY_WORK | (takes_worktree(event->kind) ? REPO_QUERY_PATCH : 0);
    query->patience_ms = takes_worktree(event->kind) ? REPO_QUERY_WANTED_MS : REPO_QUERY_ASIDE_MS;
    request->caller->for_reading = query;

    struct tree_call call = {project_first_handoffs(tree), request->caller, now};
    tree_register(tree, call.caller, now);
    /* Without the answers none retires, which is the safe side. */
    if (call.folder)
        checkpoints_ask_fates(&call, query, NULL);
    tree->host.query_repo(query, finish_request, request, tree->host.data);
}
