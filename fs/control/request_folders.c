/*
 * The "folders" that the store has a history of, each with its "path". With the ID of a "session",
 * only those in which its last deed was a deletion.
 */
#include "fs/control/request.h"
#include "store/db/version.h"

static gboolean last_deleted(struct db *db, const struct db_folder *folder, gint64 session)
{
    struct db_version_filter filter = {.folder = folder->id, .session = session, .newest = 1};
    g_autoptr(GPtrArray) last = db_version_list(db, filter, NULL);

    return last && last->len > 0 && ((struct db_version *)last->pdata[0])->action == VERSION_DELETE;
}

static gboolean run(struct request *request, GError **error)
{
    g_autoptr(GPtrArray) folders = request_list_folders(request, error);
    gint64 session = wire_get_number(request->body, "session");
    json_t *listed = json_array();

    for (guint i = 0; folders && i < folders->len; i++) {
        const struct db_folder *folder = folders->pdata[i];

        if (!session || last_deleted(request->db, folder, session))
            json_array_append_new(listed, wire_new_with_path(folder->path));
    }
    json_object_set_new(request->reply, "folders", listed);
    return folders != NULL;
}

const struct request_type folders_request = {
    .command = "folders",
    .effect = EFFECT_NONE,
    .patience_ms = NO_PATIENCE,
    .run = run,
};
