/*
 * Chooses what `batonfs log` shows: the "ids" of the versions of a "path" or of all that the caller
 * can see, and perhaps only those of one "session". The request "versions" describes them.
 */
#include "fs/control/request.h"
#include "fs/memory/format/index.h"
#include "store/base/path.h"
#include "store/db/entry.h"
#include "store/db/version.h"

static gboolean is_consumption(const struct db_version *version)
{
    return version->action == VERSION_CONSUME && version->other;
}

/* The versions at or below `path`, with a handoff followed both ways across its consumption. */
static GPtrArray *select_versions(GPtrArray *all, const char *path)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) later = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree gboolean *leads_here = g_new0(gboolean, all->len + 1);
    GPtrArray *selected = g_ptr_array_new();

    for (guint i = all->len; i-- > 0;) {
        const struct db_version *version = all->pdata[i];

        if (is_consumption(version) && path_below(version->other, path))
            g_hash_table_add(earlier, version->path);
        else if (is_consumption(version))
            g_hash_table_remove(earlier, version->path); /* an older handoff of that name */
        leads_here[i] = g_hash_table_contains(earlier, version->path);
    }
    for (guint i = 0; i < all->len; i++) {
        struct db_version *version = all->pdata[i];

        if (!leads_here[i] && !path_below(version->path, path) &&
            !g_hash_table_contains(later, version->path))
            continue;
        g_ptr_array_add(selected, version);
        if (is_consumption(version))
            g_hash_table_add(later, version->other);
    }
    return selected;
}

static void add_ids(struct request *request, const GPtrArray *versions)
{
    gint64 session = wire_get_number(request->body, "session");
    json_t *ids = json_array();

    for (guint i = 0; i < versions->len; i++) {
        const struct db_version *version = versions->pdata[i];

        if (!session || version->session == session)
            json_array_append_new(ids, json_integer(version->id));
    }
    json_object_set_new(request->reply, "ids", ids);
}

static gboolean choose_in_folder(struct request *request, const struct db_folder *folder,
                                 const char *path, GError **error)
{
    const char *inside = path_below(path, folder->path);
    g_autoptr(DbEntry) entry = NULL;
    g_autoptr(GPtrArray) all =
        db_version_list(request->db, (struct db_version_filter){.folder = folder->id}, error);

    if (!all || !db_entry_find(request->db, folder->id, inside, &entry, error))
        return FALSE;

    g_autoptr(GPtrArray) versions = select_versions(all, inside);
    if (versions->len == 0 && folder->kind == FOLDER_MEMORY && index_page_number(inside) > 1) {
        g_ptr_array_unref(versions);
        versions = select_versions(all, "MEMORY.md");
    }
    if (versions->len == 0 && *inside)
        return failure(error, ENOENT, "%s has no history", path);
    add_ids(request, versions);
    json_object_set_new(request->reply, "is_pending",
                        json_boolean(entry && entry->role == ROLE_PENDING));
    return TRUE;
}

static gboolean choose_at(struct request *request, const GPtrArray *folders, const char *path,
                          GError **error)
{
    /* The innermost, since the store may remember one that held another. */
    for (guint i = folders->len; i-- > 0;)
        if (path_below(path, ((struct db_folder *)folders->pdata[i])->path))
            return choose_in_folder(request, folders->pdata[i], path, error);
    return failure(error, ENOENT, "%s is not in a handoffs or memory folder", path);
}

static gboolean choose_all(struct request *request, const GPtrArray *folders, GError **error)
{
    struct db_version_filter filter = {.session = wire_get_number(request->body, "session")};
    g_autoptr(GPtrArray) all = db_version_list(request->db, filter, error);
    g_autoptr(GPtrArray) visible = g_ptr_array_new();

    for (guint i = 0; all && i < all->len; i++)
        if (request_folder_of(folders, all->pdata[i]))
            g_ptr_array_add(visible, all->pdata[i]);
    add_ids(request, visible);
    return all != NULL;
}

static gboolean run(struct request *request, GError **error)
{
    g_autofree char *path = wire_get_string(request->body, "path");
    g_autoptr(GPtrArray) folders = request_list_folders(request, error);

    return folders &&
           (path ? choose_at(request, folders, path, error) : choose_all(request, folders, error));
}

const struct request_type log_request = {
    .command = "log",
    .effect = EFFECT_NONE,
    .patience_ms = NO_PATIENCE,
    .run = run,
};
