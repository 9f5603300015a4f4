/* Gives a batch of handoffs a project. */
#include "fs/control/handoff_batch.h"
#include "fs/control/request.h"
#include "fs/handoffs/assign.h"

static char *assign_one(struct batch_file *one, GError **error)
{
    gboolean ok = (one->checkout || failure(error, EINVAL, "no project was given")) &&
                  tree_assign(&one->call, one->inside, one->checkout, error) &&
                  mirror_relabel(one->folder->mirror, one->inside, error);

    return ok ? g_strdup(one->inside) : NULL;
}

static gboolean run(struct request *request, G_GNUC_UNUSED GError **error)
{
    sync_nudge(request->engine->sync, TRUE);
    return handoff_batch_run(request, assign_one);
}

const struct request_type assign_request = {
    .command = "assign",
    .effect = EFFECT_ON_OPENED,
    .prepare = handoff_batch_prepare,
    .run = run,
    .conclude = request_check_opened_plain,
};
