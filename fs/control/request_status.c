/*
 * The reply is that of status.h in full; "_you": who the server takes the caller for; and "_roots":
 * the "path" of the caller's checkout and of each project's main one.
 */
#include "fs/control/request.h"
#include "fs/control/status.h"
#include "store/base/timers.h"
#include "store/db/session.h"

static json_t *list_roots(const struct request *request)
{
    g_autoptr(GPtrArray) known = db_checkout_list(request->db, NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    const struct checkout *own = request->caller->checkout;
    json_t *roots = json_array();

    if (own && g_hash_table_add(listed, own->root))
        json_array_append_new(roots, wire_new_with_path(own->root));
    for (guint i = 0; known && i < known->len; i++) {
        char *root = ((const struct db_checkout *)known->pdata[i])->main_root;

        /* That of another machine is no path. */
        if (*root == '/' && g_hash_table_add(listed, root))
            json_array_append_new(roots, wire_new_with_path(root));
    }
    return roots;
}

static gboolean run(struct request *request, G_GNUC_UNUSED GError **error)
{
    const struct caller *caller = request->caller;
    const struct checkout *checkout = caller->checkout;

    json_object_update_new(request->reply, status_of_engine(request->engine, TRUE));
    json_object_set_new(request->reply, "_you",
                        json_pack("{s:o, s:o, s:o}", "label", wire_from_text(caller->label),
                                  "project", wire_from_text(checkout ? checkout->name : NULL),
                                  "branch", wire_from_text(checkout ? checkout->branch : NULL)));
    json_object_set_new(request->reply, "_roots", list_roots(request));
    return TRUE;
}

const struct request_type status_request = {
    .command = "status",
    .effect = EFFECT_NONE,
    .patience_ms = QUESTION_PATIENCE_MS,
    .run = run,
};
