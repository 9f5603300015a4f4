#include "fs/core/project_folders.h"

#include "fs/core/files.h"
#include "store/text/utf8.h"

#define MAX_READ_BYTES ((gsize)512 << 10)

gboolean project_is_kept(const char *path)
{
    static const char *const kept[] = {KEPT_ANSWERS, KEPT_DECISIONS, KEPT_LESSONS, KEPT_PLAN, NULL};

    return g_strv_contains(kept, path);
}

const char *project_name(const struct tree_call *call)
{
    return call->caller->checkout ? call->caller->checkout->name : "this session (no project)";
}

struct tree_folder *project_first_handoffs(const struct tree *tree)
{
    for (guint i = 0; i < tree->folders->len; i++) {
        struct tree_folder *folder = tree->folders->pdata[i];

        if (folder->kind == FOLDER_HANDOFFS)
            return folder;
    }
    return NULL;
}

char *tree_memory_path(const struct tree *tree, const struct db_checkout *checkout)
{
    return *checkout->main_root == '/'
               ? tree->host.memory_folder(checkout->main_root, FALSE, tree->host.data)
               : NULL;
}

gboolean tree_is_memory_of(const struct tree_folder *folder, const struct db_checkout *checkout)
{
    g_autofree char *path = tree_memory_path(folder->tree, checkout);

    return g_strcmp0(path, folder->path) == 0;
}

gboolean tree_has_path(const struct tree *tree, const char *path)
{
    for (guint i = 0; i < tree->folders->len; i++)
        if (path_below(path, tree_folder_path(tree->folders->pdata[i])))
            return TRUE;
    return FALSE;
}

/* With no root, that for all projects. */
static struct tree_folder *find_memory(const struct tree *tree, const char *main_root)
{
    g_autofree char *path = tree->host.memory_folder(main_root, FALSE, tree->host.data);

    for (guint i = 0; i < tree->folders->len; i++) {
        struct tree_folder *folder = tree->folders->pdata[i];

        if (folder->kind == FOLDER_MEMORY && g_str_equal(folder->path, path))
            return folder;
    }
    return NULL;
}

struct tree_folder *tree_global_folder(const struct tree *tree)
{
    return find_memory(tree, NULL);
}

gboolean project_in_handoffs(const struct tree_call *call, struct tree_call *there)
{
    *there = *call;
    if (call->folder->kind != FOLDER_HANDOFFS)
        there->folder = project_first_handoffs(call->folder->tree);
    return there->folder != NULL;
}

gboolean project_in_memory(const struct tree_call *call, struct tree_call *there)
{
    const struct checkout *checkout = call->caller->checkout;

    *there = *call;
    there->folder = checkout ? find_memory(call->folder->tree, checkout->main_root) : NULL;
    return there->folder != NULL;
}

gboolean project_enter_memory(const struct tree_call *call, struct tree_call *there, GError **error)
{
    const struct tree_host *host = &call->folder->tree->host;

    if (!project_in_memory(call, there) || !host->is_served(there->folder->path, host->data))
        return failure(error, EROFS, "the memory folder of %s is not mounted", project_name(call));
    there->folder->rules->enter(there);
    return TRUE;
}

char *project_show_path(const struct tree_call *call, const char *name)
{
    g_autofree char *path = path_join(call->folder->path, name);

    return path_abbreviate(path, call->folder->tree->host.home);
}

gboolean project_find(const struct tree_call *call, const char *name, struct db_entry **entry,
                      GError **error)
{
    struct tree_call there;

    *entry = NULL;
    if (project_in_memory(call, &there) && !files_find(&there, name, entry, error))
        return FALSE;
    if (*entry && !S_ISREG((*entry)->mode))
        g_clear_pointer(entry, db_entry_free);
    return TRUE;
}

GBytes *project_read(const struct tree_call *call, const char *name, gint64 *mtime, GError **error)
{
    g_autoptr(DbEntry) entry = NULL;
    g_autoptr(GBytes) bytes = project_find(call, name, &entry, error)
                                  ? db_content_get(call_db(call), entry ? entry->content : 0, error)
                                  : NULL;
    gsize size = 0;
    const char *data = bytes ? bytes_data(bytes, &size) : NULL;

    *mtime = entry ? entry->mtime : 0;
    if (size <= MAX_READ_BYTES)
        return g_steal_pointer(&bytes);

    const char *newline = memchr(data + size - MAX_READ_BYTES, '\n', MAX_READ_BYTES);
    gsize start = newline ? (gsize)(newline - data) + 1 : size;
    return g_bytes_new_from_bytes(bytes, start, size - start);
}

/* The whole text of a file that is about to be changed through `*there`. */
static GBytes *read_for_change(const struct tree_call *call, const char *name,
                               struct tree_call *there, GError **error)
{
    g_autoptr(DbEntry) entry =
        project_enter_memory(call, there, error) ? files_prepare(there, name, error) : NULL;
    g_autoptr(GBytes) text = entry ? files_read(there, entry, error) : NULL;

    if (!text || (S_ISREG(entry->mode) && !text_is_utf16(text)))
        return g_steal_pointer(&text);
    error_set(error, EPERM, "%s in the memory folder is not a file of UTF-8", name);
    return NULL;
}

gboolean project_replace(const struct tree_call *call, const char *name, GBytes *old, GBytes *text,
                         GError **error)
{
    struct tree_call there;

    if (g_bytes_equal(old, text))
        return TRUE;

    g_autoptr(GBytes) whole = read_for_change(call, name, &there, error);
    if (!whole)
        return FALSE;

    g_autoptr(GBytes) unread =
        g_bytes_new_from_bytes(whole, 0, g_bytes_get_size(whole) - g_bytes_get_size(old));
    g_autoptr(GBytes) bytes = bytes_join(unread, text);
    return files_write(&there, name, &(struct tree_change){bytes, FALSE, FILES_KEEP}, error);
}

gboolean project_append(const struct tree_call *call, const char *name, const char *preamble,
                        const GString *lines, GError **error)
{
    struct tree_call there;

    if (lines->len == 0)
        return TRUE;

    g_autoptr(GBytes) old = read_for_change(call, name, &there, error);
    if (!old)
        return FALSE;

    gsize size;
    const char *data = bytes_data(old, &size);
    g_autofree char *text = g_strconcat(size == 0                ? preamble
                                        : data[size - 1] == '\n' ? ""
                                                                 : "\n",
                                        lines->str, NULL);
    g_autoptr(GBytes) bytes = bytes_from_text(text);
    return there.folder->rules->write(&there, name, &(struct tree_change){bytes, TRUE, FILES_KEEP},
                                      error);
}
