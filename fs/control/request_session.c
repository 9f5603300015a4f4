/* The ID of the "session" that a user has named. */
#include "fs/control/request.h"
#include "store/base/timers.h"

static gboolean run(struct request *request, GError **error)
{
    gint64 session = request_find_session(request, error);

    json_object_set_new(request->reply, "session", json_integer(session));
    return session != 0;
}

const struct request_type session_request = {
    .command = "session",
    .effect = EFFECT_NONE,
    .patience_ms = PATIENCE_WANTED_MS,
    .run = run,
};
