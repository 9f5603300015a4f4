/*
 * Closes the "chosen" handoffs, or with "reopen" makes them pending: all, or none. The reply has
 * those "handoffs" as they then are, and whether each has "changed".
 */
#include "fs/control/handoff_args.h"
#include "fs/core/sessions.h"
#include "fs/handoffs/state.h"

static gboolean prepare(struct request *request, GError **error)
{
    struct served_folder *folder = handoff_args_folder(request, error);

    if (folder)
        request_open(request, folder);
    return folder && handoff_args_prepare(request, error);
}

static json_t *mark_one(const struct tree_call *call, const struct numbered_list *list,
                        const json_t *chosen, gboolean reopen, GError **error)
{
    struct named_handoff choice;

    if (!handoff_args_find(call, list, chosen, &choice, error))
        return NULL;
    if (!choice.entry) {
        error_set(error, EPERM, "%s is the repository's own file, which batonfs never changes",
                  choice.listed->name);
        return NULL;
    }

    g_autoptr(DbEntry) entry = choice.entry;
    enum handoff_state before = state_of_handoff(entry);
    if ((choice.is_number && !numbered_list_check_unmoved(call, choice.listed, error)) ||
        !(reopen ? state_reopen : state_close)(call, entry, error))
        return NULL;

    json_t *described = handoff_args_describe_entry(call, list, entry, error);
    if (described)
        json_object_set_new(described, "changed", json_boolean(state_of_handoff(entry) != before));
    return described;
}

static gboolean mark_all(struct request *request, const struct tree_call *call,
                         const struct numbered_list *list, GError **error)
{
    json_t *handoffs = json_array();
    const json_t *chosen;
    size_t i;

    json_object_set_new(request->reply, "handoffs", handoffs);
    json_array_foreach (json_object_get(request->body, "chosen"), i, chosen) {
        json_t *marked =
            mark_one(call, list, chosen, wire_get_flag(request->body, "reopen"), error);

        if (!marked)
            return FALSE;
        json_array_append_new(handoffs, marked);
    }
    return TRUE;
}

static gboolean run(struct request *request, GError **error)
{
    struct tree_call call;
    g_autoptr(NumberedList) list = request_check_open(request->opened->pdata[0], error)
                                       ? handoff_args_load(request, &call, error)
                                       : NULL;

    sync_nudge(request->engine->sync, TRUE);
    return list && sessions_register(call.folder->tree, call.caller, call.now, error) &&
           db_begin(request->db, DB_DURABLE, error) &&
           db_end(request->db, mark_all(request, &call, list, error), error);
}

const struct request_type mark_request = {
    .command = "mark",
    .effect = EFFECT_ON_OPENED,
    .prepare = prepare,
    .run = run,
    .conclude = request_check_opened_plain,
};
