#include "fs/history/versions_view.h"

#include "store/db/version.h"
#include "store/text/slug.h"
#include "store/text/time_text.h"

/* cp gives a restored file the mode of its source, so a version must not look read-only. */
#define VERSION_MODE (S_IFREG | 0644)

/* The id comes first, so that the names sort by age whatever the clock did. */
static char *version_name(const struct db_version *version)
{
    g_autofree char *time = time_text(version->time, TIME_FOR_NAMES);
    g_autofree char *label = slug_from_title(version->label ? version->label : "outside");

    return g_strdup_printf("%08" G_GINT64_FORMAT "_%s_%s%s%s", version->id, time, label,
                           version->action == VERSION_ABANDON ? "_abandoned" : "",
                           path_is_document(version->path) ? ".md" : "");
}

static gboolean look_version(const struct tree_call *call, const char *path, const char *rest,
                             struct item *item, GError **error)
{
    g_autofree char *file = path_parent(rest);
    g_autoptr(DbVersion) version = NULL;

    if (!db_version_get(call_db(call), g_ascii_strtoll(path_name(rest), NULL, 10), &version, error))
        return FALSE;

    g_autofree char *name = version ? version_name(version) : NULL;
    if (!name || !version->content || version->folder != call->folder->id ||
        !g_str_equal(version->path, file) || !g_str_equal(name, path_name(rest)))
        return failure_on(error, ENOENT, path);
    item_generate(item, path, VERSION_MODE, NULL, version->mtime);
    item->stat.nature = TREE_STORED;
    item->stat.content = item->stat.generation = version->content;
    item->stat.size = version->size;
    return TRUE;
}

gboolean history_look(const struct tree_call *call, const char *path, const char *rest,
                      struct item *item, GError **error)
{
    gboolean is_folder;

    if (!db_version_any(call_db(call), call->folder->id, rest, &is_folder, error))
        return FALSE;
    if (!is_folder)
        return look_version(call, path, rest, item, error);
    item_generate(item, path, BATON_FOLDER_MODE, NULL, call->now);
    return TRUE;
}

static gboolean list_paths(const struct tree_call *call, const char *path, const char *rest,
                           GPtrArray *names, GError **error)
{
    g_autoptr(GPtrArray) paths = db_version_paths(call_db(call), call->folder->id, rest, error);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; paths && i < paths->len; i++) {
        const char *below = path_below(paths->pdata[i], rest);
        char *name = g_strndup(below, strcspn(below, "/"));

        if (g_hash_table_add(listed, name))
            names_add_generated(names, path, name, BATON_FOLDER_MODE);
    }
    return paths != NULL;
}

gboolean history_list(const struct tree_call *call, const char *path, const char *rest,
                      GPtrArray *names, GError **error)
{
    struct db_version_filter filter = {.folder = call->folder->id, .path = rest};
    g_autoptr(GPtrArray) versions = db_version_list(call_db(call), filter, error);

    for (guint i = 0; versions && i < versions->len; i++) {
        const struct db_version *version = versions->pdata[i];
        g_autofree char *name = version_name(version);

        if (version->content)
            names_add_generated(names, path, name, VERSION_MODE);
    }
    return versions && list_paths(call, path, rest, names, error);
}
