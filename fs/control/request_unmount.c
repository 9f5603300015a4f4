/* Takes the folder at "path", or all, back to plain. */
#include "fs/control/request.h"
#include "store/base/limits.h"

/* A plain folder that lacks something is opened once more, so that closing it completes it. */
static gboolean open_if_behind(struct request *request, struct served_folder *folder,
                               GError **error)
{
    if (folder->state != STATE_PLAIN || !folder->tree || folder->refusal)
        return TRUE;
    if (!tree_settle(folder->tree, TRUE, time_now(), error))
        return FALSE;
    if (folder->behind)
        request_open(request, folder);
    return TRUE;
}

static struct served_folder *find_whole_folder(struct request *request, GError **error)
{
    g_autofree char *inside = NULL;
    struct served_folder *folder = request_find_path(request, &inside, error);

    if (folder && *inside) {
        error_set(error, EINVAL, "only a whole folder can be unmounted: %s", folder->path);
        return NULL;
    }
    return folder;
}

static gboolean prepare(struct request *request, GError **error)
{
    GPtrArray *folders = request->engine->folders;

    if (request_has(request, "path")) {
        struct served_folder *folder = find_whole_folder(request, error);

        return folder && engine_pause(request->engine, folder, error) &&
               open_if_behind(request, folder, error);
    }
    /* The store may be failing, and the folders must be let go all the same. */
    for (guint i = 0; i < folders->len; i++)
        if (!open_if_behind(request, folders->pdata[i], NULL))
            request_open(request, folders->pdata[i]);
    engine_stop(request->engine);
    return TRUE;
}

static gboolean run(struct request *request, G_GNUC_UNUSED GError **error)
{
    json_object_set_new(request->reply, "running",
                        json_boolean(request->engine->mode == ENGINE_SERVE));
    return TRUE;
}

static gboolean conclude(struct request *request, GError **error)
{
    if (!request_has(request, "path"))
        return request_check_plain(request->engine->folders, error);

    g_autoptr(GPtrArray) one = g_ptr_array_new();
    struct served_folder *folder = find_whole_folder(request, NULL);
    if (folder)
        g_ptr_array_add(one, folder);
    return request_check_plain(one, error);
}

const struct request_type unmount_request = {
    .command = "unmount",
    .effect = EFFECT_ON_ALL,
    .prepare = prepare,
    .run = run,
    .conclude = conclude,
};
