/* The open "handoffs" of the caller's project, or "all", numbered as list.md has them. */
#include "fs/control/handoff_args.h"
#include "store/base/timers.h"

static gboolean run(struct request *request, GError **error)
{
    struct tree_call call;
    g_autoptr(NumberedList) list = handoff_args_load(request, &call, error);
    const struct checkout *checkout = request->caller->checkout;

    if (!list)
        return FALSE;

    json_t *handoffs = json_array();
    for (guint i = 0; i < list->rows->len; i++) {
        const struct list_row *row = list->rows->pdata[i];

        if (!row->is_closed || wire_get_flag(request->body, "all"))
            json_array_append_new(handoffs, handoff_args_describe_row(row));
    }
    numbered_list_note_shown(&call, list);
    json_object_update_new(
        request->reply, json_pack("{s:o, s:o, s:b, s:I, s:o}", "project",
                                  wire_from_text(checkout ? checkout->name : NULL), "handoffs",
                                  handoffs, "more", list->has_more, "_closed",
                                  (json_int_t)(list->rows->len - json_array_size(handoffs)),
                                  "_branch", wire_from_text(checkout ? checkout->branch : NULL)));
    return TRUE;
}

const struct request_type list_request = {
    .command = "list",
    .effect = EFFECT_NONE,
    .patience_ms = PATIENCE_WANTED_MS,
    .prepare = handoff_args_prepare,
    .run = run,
};
