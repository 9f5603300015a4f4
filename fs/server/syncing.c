#include "fs/server/syncing.h"

#include "fs/server/sync_survey.h"

static gboolean changes_remote(const json_t *body)
{
    return wire_get_flag(body, "off") || json_is_string(json_object_get(body, "url"));
}

/* With no server, the folders are opened for as long as this takes. */
gboolean syncing_prepare(struct action_call *call, G_GNUC_UNUSED GError **error)
{
    struct engine *engine = call->engine;
    gboolean opens = engine->mode == ENGINE_OFFLINE && !wire_get_flag(call->body, "off");

    for (guint i = 0; opens && i < engine->folders->len; i++) {
        struct folder *folder = engine->folders->pdata[i];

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
                                     "sync", sync_survey(call->engine)));
    action_resume(call, outcome->error);
}

gboolean syncing_run(struct action_call *call, GError **error)
{
    g_autofree char *url = wire_get_string(call->body, "url");

    if (changes_remote(call->body) && !sync_set_remote(call->engine->sync, url, error))
        return FALSE;
    action_wait(call);
    if (changes_remote(call->body) && !url)
        on_synced(&(struct sync_outcome){0}, call);
    else
        sync_now(call->engine->sync, on_synced, call);
    return TRUE;
}
