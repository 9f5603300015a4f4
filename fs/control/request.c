#include "fs/control/request.h"

#include "fs/history/restore.h"

void request_wait(struct request *request)
{
    request->waits++;
}

void request_resume(struct request *request, const GError *error)
{
    if (error && !request->error)
        request->error = g_error_copy(error);
    if (--request->waits == 0 && request->after_step)
        request->after_step(request);
}

void request_open(struct request *request, struct served_folder *folder)
{
    if (folder->state == STATE_PLAIN && folder->failure) {
        folder->wanted = FALSE;
        folder_forgive(folder);
    }
    engine_hold(request->engine, folder);
    g_ptr_array_add(request->opened, folder_ref(folder));
}

gboolean request_check_writable(const struct request *request, const char *path, GError **error)
{
    return !request->mounts ||
           permission_check(request->engine->context.paths, path,
                            peer_mounts_allow(request->mounts, path), PERMISSION_WRITE, error);
}

gboolean request_can_see(const struct request *request, const char *path)
{
    return !request->mounts || peer_mounts_allow(request->mounts, path) != PERMISSION_NONE;
}

GPtrArray *request_list_folders(const struct request *request, GError **error)
{
    GPtrArray *folders = db_folder_list(request->db, error);

    for (guint i = folders ? folders->len : 0; i-- > 0;)
        if (!request_can_see(request, ((struct db_folder *)folders->pdata[i])->path))
            g_ptr_array_remove_index(folders, i);
    return folders;
}

const struct db_folder *request_folder_of(const GPtrArray *folders,
                                          const struct db_version *version)
{
    for (guint i = 0; i < folders->len; i++)
        if (((const struct db_folder *)folders->pdata[i])->id == version->folder)
            return folders->pdata[i];
    return NULL;
}

gboolean request_check_open(const struct served_folder *folder, GError **error)
{
    return folder->mirror || failure(error, EIO, "%s: %s", folder->path,
                                     folder->failure ? folder->failure : "cannot open it");
}

struct served_folder *request_find_path(struct request *request, char **inside, GError **error)
{
    g_autofree char *path = wire_get_string(request->body, "path");
    const char *rest = NULL;
    struct served_folder *folder =
        engine_find_folder(request->engine, path ? path : "", &rest, error);

    *inside = g_strdup(rest);
    return folder;
}

gboolean request_has(const struct request *request, const char *key)
{
    const json_t *value = json_object_get(request->body, key);

    return json_is_string(value);
}

gint64 request_find_session(struct request *request, GError **error)
{
    g_autofree char *name = wire_get_string(request->body, "session");
    g_autoptr(GError) cause = NULL;
    gint64 session = tree_find_session(request->engine->context.tree, name ? name : "", &cause);

    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (!session)
        error_set(error, ENOENT, "no session is known as \"%s\"; `batonfs log` shows them", name);
    return session;
}

gboolean request_check_plain(GPtrArray *folders, GError **error)
{
    g_autoptr(GString) message = g_string_new(NULL);

    for (guint i = 0; i < folders->len; i++) {
        const struct served_folder *folder = folders->pdata[i];

        if (folder->failure && (folder->behind || folder->stuck))
            g_string_append_printf(message, "%s%s%s: %s", message->len ? "; " : "",
                                   folder->stuck ? "" : "the plain copy is not complete in ",
                                   folder->path, folder->failure);
    }
    if (message->len)
        return failure(error, EIO, "%s. The store keeps everything for the next mount",
                       message->str);
    return TRUE;
}

gboolean request_check_opened_plain(struct request *request, GError **error)
{
    return request_check_plain(request->opened, error);
}
