#include "fs/control/unmount.h"

#include "store/base/limits.h"

/* A plain folder that lacks something is opened once more, so that closing it completes it. */
static gboolean hold_if_behind(struct action_call *call, struct served_folder *folder,
                               GError **error)
{
    if (folder->state != STATE_PLAIN || !folder->tree || folder->refusal)
        return TRUE;
    if (!tree_settle(folder->tree, TRUE, time_now(), error))
        return FALSE;
    if (folder->behind)
        action_hold(call, folder);
    return TRUE;
}

static struct served_folder *find_whole_folder(struct action_call *call, GError **error)
{
    g_autofree char *inside = NULL;
    struct served_folder *folder = action_find_path(call, &inside, error);

    if (folder && *inside) {
        error_set(error, EINVAL, "only a whole folder can be unmounted: %s", folder->path);
        return NULL;
    }
    return folder;
}

gboolean control_unmount_prepare(struct action_call *call, GError **error)
{
    GPtrArray *folders = call->engine->folders;

    if (action_has(call, "path")) {
        struct served_folder *folder = find_whole_folder(call, error);

        return folder && engine_pause(call->engine, folder, error) &&
               hold_if_behind(call, folder, error);
    }
    /* The store may be failing, and the folders must be let go all the same. */
    for (guint i = 0; i < folders->len; i++)
        if (!hold_if_behind(call, folders->pdata[i], NULL))
            action_hold(call, folders->pdata[i]);
    engine_stop(call->engine);
    return TRUE;
}

gboolean control_unmount_run(struct action_call *call, G_GNUC_UNUSED GError **error)
{
    json_object_set_new(call->reply, "running", json_boolean(call->engine->mode == ENGINE_SERVE));
    return TRUE;
}

gboolean control_unmount_conclude(struct action_call *call, GError **error)
{
    if (!action_has(call, "path"))
        return action_check_plain(call->engine->folders, error);

    g_autoptr(GPtrArray) one = g_ptr_array_new();
    struct served_folder *folder = find_whole_folder(call, NULL);
    if (folder)
        g_ptr_array_add(one, folder);
    return action_check_plain(one, error);
}
