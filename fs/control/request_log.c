/*
 * Chooses what `batonfs log` shows: the "ids" of the versions of a "path" or of all that the caller
 * can see. The request "versions" describes them.
 *
 * A "session", a "checkout" and a time "since" narrow them down, and "newest" keeps so many. For
 * "lines", a rename counts once.
 */
#include "fs/control/handoff_batch.h"
#include "fs/handoffs/recipients.h"
#include "fs/history/restore.h"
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

static gboolean is_of_project(struct db *db, gint64 id, const struct checkout *project)
{
    g_autoptr(DbOrigin) origin = db_origin_get(db, id, NULL);

    return origin && recipients_same_project(origin->checkout, project);
}

static gboolean is_memory_of(struct db *db, gint64 folder, const struct checkout *project)
{
    g_autoptr(DbCheckout) user = NULL;
    gint64 id;

    return db_checkout_of_memory(db, folder, &id, NULL) && id &&
           db_checkout_get(db, id, &user, NULL) && recipients_same_project(user, project);
}

/* Whether it was done from within the project, or to one of the project's files. */
static gboolean concerns(struct db *db, const struct db_version *version,
                         const struct checkout *project)
{
    return is_of_project(db, version->origin, project) ||
           is_of_project(db, version->author, project) ||
           g_strcmp0(version->hint, project->name) == 0 ||
           is_memory_of(db, version->folder, project);
}

/*
 * A rename is two versions: one leaves the old name, and one arrives at the new. Says whether this
 * is the arrival of one that has been seen to leave. `under_way` is the set of those.
 */
static gboolean ends_rename(GHashTable *under_way, const struct db_version *version)
{
    gboolean arrives = version->action == VERSION_MOVE_IN;

    if (!version->other)
        return FALSE;

    g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT " %s", version->folder,
                                           arrives ? version->path : version->other);
    if (!arrives)
        g_hash_table_add(under_way, g_steal_pointer(&key));
    return arrives && g_hash_table_remove(under_way, key);
}

static void add_ids(struct request *request, const GPtrArray *versions)
{
    gint64 session = wire_get_number(request->body, "session");
    gint64 since = wire_get_time(request->body, "since");
    gint64 newest = wire_get_number(request->body, "newest");
    gboolean as_lines = wire_get_flag(request->body, "lines");
    g_autoptr(Checkout) project = handoff_batch_get_checkout(request->body);
    g_autoptr(GHashTable) under_way = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(gint64));
    json_t *ids = json_array();

    for (guint i = 0; i < versions->len; i++) {
        const struct db_version *version = versions->pdata[i];

        if ((!session || version->session == session) && (!since || version->time >= since) &&
            (!project || concerns(request->db, version, project)) &&
            !(as_lines && ends_rename(under_way, version)))
            g_array_append_val(chosen, version->id);
    }
    for (gint64 i = newest ? MAX(chosen->len - newest, 0) : 0; i < chosen->len; i++)
        json_array_append_new(ids, json_integer(g_array_index(chosen, gint64, i)));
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
        return failure(error, ENOENT, "%s has no history; " HISTORY_ADVICE, path);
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
