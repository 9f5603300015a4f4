/* The one "chosen" handoff, with its "_bytes" unless it is a file of the repository. */
#include "fs/control/handoff_args.h"
#include "fs/core/files.h"
#include "store/base/timers.h"

static gboolean run(struct request *request, GError **error)
{
    const json_t *chosen = json_array_get(json_object_get(request->body, "chosen"), 0);
    struct tree_call call;
    g_autoptr(NumberedList) list = handoff_args_load(request, &call, error);
    struct named_handoff choice;

    if (!list || !handoff_args_find(&call, list, chosen, &choice, error))
        return FALSE;
    if (!choice.entry) {
        json_object_update_new(request->reply, handoff_args_describe_row(choice.listed));
        return TRUE;
    }

    g_autoptr(DbEntry) entry = choice.entry;
    g_autoptr(GBytes) bytes = files_read(&call, entry, error);
    json_t *described = bytes ? handoff_args_describe_entry(&call, list, entry, error) : NULL;
    if (!described)
        return FALSE;
    json_object_update_new(request->reply, described);
    json_object_set_new(request->reply, "_bytes", wire_from_bytes(bytes));
    return TRUE;
}

const struct request_type show_request = {
    .command = "show",
    .effect = EFFECT_NONE,
    .patience_ms = PATIENCE_WANTED_MS,
    .prepare = handoff_args_prepare,
    .run = run,
};
