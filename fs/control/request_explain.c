/* Says in "text" who will be given the handoff at "path", if it is pending. */
#include "fs/control/report.h"
#include "fs/control/request.h"
#include "store/base/timers.h"

static gboolean run(struct request *request, GError **error)
{
    g_autofree char *inside = NULL;
    struct served_folder *folder = request_find_path(request, &inside, NULL);

    if (!folder || !folder->tree || !request_can_see(request, folder->path))
        return TRUE;
    g_autofree char *text = tree_explain(folder->tree, inside, time_now(), error);
    if (text)
        json_object_set_new(request->reply, "text", wire_from_text(text));
    return text != NULL;
}

const struct request_type explain_request = {
    .command = "explain",
    .effect = EFFECT_NONE,
    .patience_ms = PATIENCE_WANTED_MS,
    .run = run,
};
