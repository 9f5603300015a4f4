/*
 * The reply is that of status.h in full; "no_remote": the projects that sync leaves out; "_you":
 * who the server takes the caller for, and its "handoffs" folder; and "_roots": the "path" of the
 * caller's checkout and of each project's main one.
 */
#include "fs/control/project_roots.h"
#include "fs/control/status.h"
#include "fs/control/sync_status.h"
#include "fs/core/project_folders.h"
#include "store/base/timers.h"

static json_t *list_roots(const struct request *request)
{
    g_autoptr(GPtrArray) roots = project_roots_list(request, TRUE);
    json_t *listed = json_array();

    for (guint i = 0; i < roots->len; i++)
        json_array_append_new(listed, wire_new_with_path(roots->pdata[i]));
    return listed;
}

static gboolean run(struct request *request, G_GNUC_UNUSED GError **error)
{
    const struct caller *caller = request->caller;
    const struct checkout *checkout = caller->checkout;
    const struct tree_folder *handoffs = project_first_handoffs(request->engine->context.tree);

    json_object_set_new(request->reply, "no_remote",
                        sync_status_check_remotes(request->engine, request->caller));
    json_object_update_new(request->reply, status_of_engine(request->engine, TRUE));
    json_object_set_new(request->reply, "_you",
                        json_pack("{s:o, s:o, s:o, s:o}", "label", wire_from_text(caller->label),
                                  "project", wire_from_text(checkout ? checkout->name : NULL),
                                  "branch", wire_from_text(checkout ? checkout->branch : NULL),
                                  "handoffs", wire_from_string(handoffs ? handoffs->path : NULL)));
    json_object_set_new(request->reply, "_roots", list_roots(request));
    return TRUE;
}

const struct request_type status_request = {
    .command = "status",
    .effect = EFFECT_NONE,
    .patience_ms = PATIENCE_WANTED_MS,
    .run = run,
};
