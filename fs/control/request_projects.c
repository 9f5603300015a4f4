/* The "projects" that go by a "name", each with the "path" of its main worktree. */
#include "fs/control/request.h"
#include "store/db/session.h"

static gboolean run(struct request *request, GError **error)
{
    g_autofree char *name = wire_get_string(request->body, "name");
    g_autoptr(GPtrArray) known = db_checkout_list(request->db, error);
    json_t *listed = json_array();

    for (guint i = 0; known && i < known->len; i++) {
        const struct db_checkout *checkout = known->pdata[i];

        if (g_strcmp0(checkout->name, name) == 0)
            json_array_append_new(listed, wire_new_with_path(checkout->main_root));
    }
    json_object_set_new(request->reply, "projects", listed);
    return known != NULL;
}

const struct request_type projects_request = {
    .command = "projects",
    .effect = EFFECT_NONE,
    .patience_ms = NO_PATIENCE,
    .run = run,
};
