#include "tools/cli/path_arg.h"

#include "fs/control/client.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/db/version.h"
#include "tools/cli/user_file.h"

/* The innermost, since the store may remember one that held another. */
const struct db_folder *path_arg_folder(const GPtrArray *folders, const char *path)
{
    for (guint i = folders ? folders->len : 0; i-- > 0;) {
        const struct db_folder *folder = folders->pdata[i];

        if (path_below(path, folder->path))
            return folder;
    }
    return NULL;
}

/* Resolves all but the last component. */
static char *resolve_parent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *real = paths_resolve_partly(parent);

    return g_canonicalize_filename(path_name(path), real);
}

static GPtrArray *list_folders(const struct paths *paths)
{
    g_autoptr(Db) db = db_open(paths->store, DB_READ, NULL);

    return db ? db_folder_list(db, NULL) : NULL;
}

char *path_arg_resolve(const struct paths *paths, const char *file)
{
    g_autoptr(GPtrArray) folders = list_folders(paths);
    char *path = resolve_parent(file);

    for (guint links = 0; links < LIMIT_LINKS && !path_arg_folder(folders, path); links++) {
        g_autofree char *next = user_file_link_target(path);

        if (!next)
            break;
        g_free(path);
        path = resolve_parent(next);
    }
    return path;
}

static gboolean make_if_missing(const struct db_folder *folder)
{
    g_autofree char *real = paths_resolve(folder->path);

    return !real && g_mkdir_with_parents(folder->path, 0700) == 0;
}

gboolean path_arg_make_folder(const struct paths *paths, const char *path)
{
    g_autoptr(GPtrArray) folders = list_folders(paths);
    const struct db_folder *folder = path_arg_folder(folders, path);

    return folder && make_if_missing(folder);
}

static gboolean last_deleted(struct db *db, const struct db_folder *folder, gint64 session)
{
    struct db_version_filter filter = {.folder = folder->id, .session = session, .newest = 1};
    g_autoptr(GPtrArray) last = db_version_list(db, filter, NULL);

    return last && last->len > 0 && ((struct db_version *)last->pdata[0])->action == VERSION_DELETE;
}

void path_arg_make_folders_of(struct paths *paths, const char *session)
{
    g_autoptr(json_t) request = client_new_request("session");

    json_object_set_new(request, "session", wire_from_string(session));
    g_autoptr(json_t) reply = client_question(paths, request, NULL);
    g_autoptr(Db) db = reply ? db_open(paths->store, DB_READ, NULL) : NULL;
    g_autoptr(GPtrArray) folders = db ? db_folder_list(db, NULL) : NULL;

    for (guint i = 0; folders && i < folders->len; i++)
        if (last_deleted(db, folders->pdata[i], wire_get_number(reply, "session")))
            make_if_missing(folders->pdata[i]);
}
