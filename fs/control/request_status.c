/* The reply is that of status.h in full, and "_you": who the server takes the caller for. */
#include "fs/control/request.h"
#include "fs/control/status.h"
#include "store/base/timers.h"

static gboolean run(struct request *request, G_GNUC_UNUSED GError **error)
{
    const struct caller *caller = request->caller;
    const struct checkout *checkout = caller->checkout;

    json_object_update_new(request->reply, status_of_engine(request->engine, TRUE));
    json_object_set_new(request->reply, "_you",
                        json_pack("{s:o, s:o, s:o}", "label", wire_from_text(caller->label),
                                  "project", wire_from_text(checkout ? checkout->name : NULL),
                                  "branch", wire_from_text(checkout ? checkout->branch : NULL)));
    return TRUE;
}

const struct request_type status_request = {
    .command = "status",
    .effect = EFFECT_NONE,
    .patience_ms = QUESTION_PATIENCE_MS,
    .run = run,
};
