#include "tools/cli/path_arg.h"

#include "fs/control/client.h"
#include "fs/core/tree.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "tools/cli/user_file.h"

/* Resolves all but the last component. */
static char *resolve_parent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *real = paths_resolve_partly(parent);

    return g_canonicalize_filename(path_name(path), real);
}

/* See fs/control/request_folders.c. With no store there are none. */
static json_t *list_folders(const struct paths *paths, gint64 session, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) request = client_new_request("folders");

    json_object_set_new(request, "session", json_integer(session));
    g_autoptr(json_t) reply = client_read(paths, request, &cause);
    if (reply)
        return json_incref(json_object_get(reply, "folders"));
    if (cause->code == ENOENT)
        return json_array();
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

/* The innermost, since the store may remember one that held another. */
static const json_t *find_folder(const json_t *folders, const char *path)
{
    for (size_t i = json_array_size(folders); i-- > 0;) {
        g_autofree char *top = wire_get_path(json_array_get(folders, i));

        if (path_below(path, top))
            return json_array_get(folders, i);
    }
    return NULL;
}

/* What is directly in `.baton`, such as its link to the memory, is generated and never stored. */
static gboolean could_be_stored(const json_t *folders, const char *path)
{
    g_autofree char *parent = path_parent(path);

    return find_folder(folders, path) && !g_str_equal(path_name(parent), BATON);
}

char *path_arg_resolve(const struct paths *paths, const char *file, GError **error)
{
    g_autoptr(json_t) folders = list_folders(paths, 0, error);

    if (!folders)
        return NULL;

    char *path = resolve_parent(file);
    for (guint links = 0; links < LIMIT_LINKS && !could_be_stored(folders, path); links++) {
        g_autofree char *next = user_file_link_target(path);

        if (!next)
            break;
        g_free(path);
        path = resolve_parent(next);
    }
    return path;
}

gboolean path_arg_is_stored(const struct paths *paths, const char *path)
{
    g_autoptr(json_t) folders = list_folders(paths, 0, NULL);

    return find_folder(folders, path) != NULL;
}

static gboolean make_if_missing(const json_t *folder)
{
    g_autofree char *path = wire_get_path(folder);
    g_autofree char *real = paths_resolve(path);

    return !real && g_mkdir_with_parents(path, 0700) == 0;
}

gboolean path_arg_make_folder(const struct paths *paths, const char *path)
{
    g_autoptr(json_t) folders = list_folders(paths, 0, NULL);
    const json_t *folder = find_folder(folders, path);

    return folder && make_if_missing(folder);
}

void path_arg_make_folders_of(struct paths *paths, const char *session)
{
    gint64 id = client_find_session(paths, session, NULL);
    g_autoptr(json_t) folders = id ? list_folders(paths, id, NULL) : NULL;
    const json_t *folder;
    size_t i;

    json_array_foreach (folders, i, folder)
        make_if_missing(folder);
}
