/*
 * Runs a round of sync. It may first set the remote's "url", turn sync "off", or "confirm" or
 * "bring_back" what waits at or below a "path".
 */
#include "fs/control/request.h"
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
static gboolean prepare(struct request *request, G_GNUC_UNUSED GError **error)
{
    struct engine *engine = request->engine;
    gboolean opens = engine->mode == ENGINE_OFFLINE && !wire_get_flag(request->body, "off");

    for (guint i = 0; opens && i < engine->folders->len; i++) {
        struct served_folder *folder = engine->folders->pdata[i];

        if (folder->found && !folder->refusal && !folder->paused)
            request_open(request, folder);
    }
    if (changes_remote(request->body))
        sync_interrupt(engine->sync);
    return TRUE;
}

static void on_synced(const struct sync_outcome *outcome, gpointer data)
{
    struct request *request = data;

    json_object_update_new(request->reply,
                           json_pack("{s:i, s:i, s:i, s:o}", "received", (int)outcome->received,
                                     "refused", (int)outcome->refused, "sent", (int)outcome->sent,
                                     "sync", sync_status(request->engine)));
    request_resume(request, outcome->error);
}

/* The round before has seen all that there is to decide on. */
static void decide(const struct sync_outcome *outcome, gpointer data)
{
    struct request *request = data;
    g_autofree char *path = wire_get_string(request->body, "path");
    enum sync_decision decision =
        wire_get_flag(request->body, "confirm") ? DECISION_CONFIRM : DECISION_BRING_BACK;
    g_autoptr(GError) error = NULL;

    if (outcome->error || !sync_decide(request->engine->sync, path, decision, &error))
        request_resume(request, outcome->error ? outcome->error : error);
    else
        sync_now(request->engine->sync, on_synced, request);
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

static gboolean run(struct request *request, GError **error)
{
    g_autofree char *url = wire_get_string(request->body, "url");
    const struct checkout *checkout = request->caller->checkout;

    if (!settle_folders(request->engine->context.tree, error) ||
        (changes_remote(request->body) &&
         !sync_set_remote(request->engine->sync, url, checkout ? checkout->root : NULL, error)))
        return FALSE;
    json_object_set_new(request->reply, "no_remote",
                        sync_status_check_remotes(request->engine, request->caller));
    request_wait(request);
    if (changes_remote(request->body) && !url)
        on_synced(&(struct sync_outcome){0}, request);
    else
        sync_now(request->engine->sync, decides(request->body) ? decide : on_synced, request);
    return TRUE;
}

const struct request_type sync_request = {
    .command = "sync",
    .effect = EFFECT_ON_ALL,
    .prepare = prepare,
    .run = run,
};
