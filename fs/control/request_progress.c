/* How far the server has come with adopting and mounting. */
#include "fs/control/request.h"

static gboolean run(struct request *request, G_GNUC_UNUSED GError **error)
{
    guint wanted = 0, mounted = 0, taken = 0, found = 0;

    for (guint i = 0; i < request->engine->folders->len; i++) {
        const struct served_folder *folder = request->engine->folders->pdata[i];

        wanted += folder->wanted ? 1 : 0;
        mounted += folder->state == STATE_MOUNTED;
        if (folder->state == STATE_ADOPTING)
            mirror_add_progress(folder->mirror, &taken, &found);
    }
    json_object_set_new(request->reply, "folders", json_integer(wanted));
    json_object_set_new(request->reply, "mounted", json_integer(mounted));
    json_object_set_new(request->reply, "taken", json_integer(taken));
    json_object_set_new(request->reply, "found", json_integer(found));
    return TRUE;
}

const struct request_type progress_request = {
    .command = "progress",
    .effect = EFFECT_NONE,
    .patience_ms = NO_PATIENCE,
    .run = run,
};
