/* Gives every folder another go. The reply is that of status.h. */
#include "fs/control/request.h"
#include "fs/control/status.h"

static gboolean prepare(struct request *request, GError **error)
{
    return engine_resume(request->engine, error);
}

static gboolean run(struct request *request, GError **error)
{
    if (request->engine->stopping)
        return failure(error, ECANCELED, "the server was stopped meanwhile");
    json_object_update_new(request->reply, status_of_engine(request->engine, FALSE));
    return TRUE;
}

const struct request_type mount_request = {
    .command = "mount",
    .effect = EFFECT_ON_ALL,
    .prepare = prepare,
    .run = run,
};
