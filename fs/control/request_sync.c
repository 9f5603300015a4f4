#include "fs/control/sync.h"

#include "fs/control/sync_status.h"
#include "store/base/limits.h"

static gboolean changes_remote(const json_t *body)
{
    return wire_get_flag(body, "off") || json_is_string(json_object_get(body, "url"));
}

static gboolean decides(const json_t *body)
{
    return wire_get_flag(body, "confirm") || wire_get_flag(body, "bring_back");
}

/* With no server, the folders are opened for as long as this takes. */
gboolean control_sync_prepare(struct action_call *call, G_GNUC_UNUSED GError **error)
{
    struct engine *engine = call->engine;
    gboolean opens = engine->mode == ENGINE_OFFLINE && !wire_get_flag(call->body, "off");

    for (guint i = 0; opens && i < engine->folders->len; i++) {
        struct served_folder *folder = engine->folders->pdata[i];

        if (folder->found && !folder->refusal && !folder->paused)
            action_hold(call, folder);
    }
    if (changes_remote(call->body))
        sync_interrupt(engine->sync);
    return TRUE;
}

static void on_synced(const struct sync_outcome *outcome, gpointer data)
{
    struct action_call *call = data;

    json_object_update_new(call->reply,
                           json_pack("{s:i, s:i, s:i, s:o}", "received", (int)outcome->received,
                                     "refused", (int)outcome->refused, "sent", (int)outcome->sent,
                                     "sync", sync_status(call->engine)));
    action_resume(call, outcome->error);
}

/* The round before has seen all that there is to decide on. */
static void decide(const struct sync_outcome *outcome, gpointer data)
{
    struct action_call *call = data;
    g_autofree char *path = wire_get_string(call->body, "path");
    enum sync_decision decision =
        wire_get_flag(call->body, "confirm") ? DECISION_CONFIRM : DECISION_BRING_BACK;
    g_autoptr(GError) error = NULL;

    if (outcome->error || !sync_decide(call->engine->sync, path, decision, &error))
        action_resume(call, outcome->error ? outcome->error : error);
    else
        sync_now(call->engine->sync, on_synced, call);
}

/* The removal of an index counts only after a moment, and would miss the rest of its `rm -rf`. */
static gboolean settle_folders(struct tree *tree, GError **error)
{
    g_autoptr(GPtrArray) served = tree_served_folders(tree);

    for (guint i = 0; i < served->len; i++)
        if (!tree_settle(served->pdata[i], TRUE, time_now(), error))
            return FALSE;
    return TRUE;
}

gboolean control_sync_run(struct action_call *call, GError **error)
{
    g_autofree char *url = wire_get_string(call->body, "url");
    const struct checkout *checkout = call->caller->checkout;

    if (!settle_folders(call->engine->context.tree, error) ||
        (changes_remote(call->body) &&
         !sync_set_remote(call->engine->sync, url, checkout ? checkout->root : NULL, error)))
        return FALSE;
    action_wait(call);
    if (changes_remote(call->body) && !url)
        on_synced(&(struct sync_outcome){0}, call);
    else
        sync_now(call->engine->sync, decides(call->body) ? decide : on_synced, call);
    return TRUE;
}
