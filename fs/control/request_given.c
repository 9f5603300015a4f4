/* The "deliveries" of handoffs to a "session", and their "bytes" in all. */
#include "fs/control/handoff_args.h"
#include "fs/core/sessions.h"
#include "store/base/timers.h"
#include "store/db/delivery.h"

/* These are a promise. */
static const char *way_name(enum delivery_way way)
{
    static const char *const names[] = {
        [WAY_IMPORT] = "import", [WAY_USERS_HOOK] = "own-hook", [WAY_START_HOOK] = "start-hook",
        [WAY_PROMPT] = "prompt", [WAY_READ] = "read",           [WAY_NAME] = "by-name",
    };

    return (gsize)way < G_N_ELEMENTS(names) ? names[way] : "other";
}

/* Each as it is now. One that is no longer in the folder is null. */
static gboolean add_handoffs(json_t *handoffs, const struct tree_call *call,
                             const struct numbered_list *list, const GArray *ids, GError **error)
{
    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(DbEntry) entry = NULL;

        if (!db_entry_get(call_db(call), g_array_index(ids, gint64, i), &entry, error))
            return FALSE;

        json_t *described = entry && entry->folder == call->folder->id
                                ? handoff_args_describe_entry(call, list, entry, error)
                                : json_null();
        if (!described)
            return FALSE;
        json_array_append_new(handoffs, described);
    }
    return TRUE;
}

static gboolean run(struct request *request, GError **error)
{
    gint64 session = request_find_session(request, error), bytes = 0;
    struct tree_call call;
    g_autoptr(NumberedList) list = session ? handoff_args_load(request, &call, error) : NULL;
    g_autoptr(GPtrArray) given = list ? db_delivery_of_session(request->db, session, error) : NULL;
    g_autofree char *name = given ? sessions_name_of(call.folder->tree, session, error) : NULL;
    g_autoptr(json_t) deliveries = json_array();

    if (!name)
        return FALSE;
    for (guint i = 0; i < given->len; i++) {
        const struct db_delivery *one = given->pdata[i];
        json_t *whole = json_array(), *listed = json_array();

        json_array_append_new(
            deliveries, json_pack("{s:o, s:s, s:I, s:o, s:o}", "time", wire_from_time(one->time),
                                  "way", way_name(one->way), "bytes", (json_int_t)one->bytes,
                                  "whole", whole, "entries", listed));
        if (!add_handoffs(whole, &call, list, one->whole, error) ||
            !add_handoffs(listed, &call, list, one->listed, error))
            return FALSE;
        bytes += one->bytes;
    }
    json_object_update_new(request->reply,
                           json_pack("{s:I, s:o, s:I, s:O}", "session", (json_int_t)session, "name",
                                     wire_from_text(name), "bytes", (json_int_t)bytes, "deliveries",
                                     deliveries));
    return TRUE;
}

const struct request_type given_request = {
    .command = "given",
    .effect = EFFECT_NONE,
    .patience_ms = PATIENCE_WANTED_MS,
    .run = run,
};
