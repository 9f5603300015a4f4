/* Making, changing and deleting entries. Renames are in files_move.c. */
#include "fs/core/files.h"

#include "fs/core/files_private.h"
#include "fs/core/sessions.h"
#include "store/db/passage.h"

gboolean files_find(const struct tree_call *call, const char *path, struct db_entry **entry,
                    GError **error)
{
    return db_entry_find(call_db(call), call->folder->id, path, entry, error);
}

struct db_entry *files_require(const struct tree_call *call, const char *path, GError **error)
{
    struct db_entry *entry;

    if (files_find(call, path, &entry, error) && !entry)
        failure_on(error, ENOENT, path);
    return entry;
}

GBytes *files_read(const struct tree_call *call, const struct db_entry *entry, GError **error)
{
    return db_content_get(call_db(call), entry->content, error);
}

gboolean files_check_path(const char *path, GError **error)
{
    if (strlen(path_name(path)) > LIMIT_NAME_BYTES || strlen(path) > LIMIT_PATH_BYTES ||
        path_depth(path) > LIMIT_DEPTH)
        return failure_on(error, ENAMETOOLONG, path);
    if (g_str_has_prefix(path_name(path), TEMPORARY_PREFIX))
        return failure(error, EPERM, "%s: the plain copy uses such names itself", path);
    return TRUE;
}

static struct db_entry *entry_new(const struct tree_call *call, const char *path, guint32 mode)
{
    struct db_entry *entry = g_new0(struct db_entry, 1);

    entry->folder = call->folder->id;
    entry->path = g_strdup(path);
    entry->mode = mode;
    entry->mtime = call->now;
    return entry;
}

gboolean files_touch_parent(const struct tree_call *call, const char *path, GError **error)
{
    g_autofree char *above = path_parent(path);
    g_autoptr(DbEntry) parent = NULL;

    /* The plain copy brings its folders' times with it. */
    if (call->caller == call->folder->tree->nobody)
        return TRUE;
    parent = files_require(call, above, error);
    return parent && db_entry_touch(call_db(call), parent, call->now, error);
}

static gboolean announce(const struct tree_call *call, const struct db_entry *entry,
                         gboolean has_role, gboolean deleted, GError **error)
{
    const struct rules *rules = call->folder->rules;
    struct tree *tree = call->folder->tree;

    tree_note_change(tree, call->now, 0);
    return !has_role || (db_passage_invalidate(tree->db, entry->id, error) &&
                         (!rules->changed || rules->changed(call, entry, deleted, error)));
}

gboolean files_save_as_was(const struct tree_call *call, struct db_entry *entry,
                           enum entry_role was, GError **error)
{
    gboolean is_new = entry->id == 0;

    entry->ctime = call->now;
    return call->folder->rules->classify(call, entry, error) &&
           db_entry_save(call_db(call), entry, error) &&
           (!is_new || entry->role == ROLE_PAGE || files_touch_parent(call, entry->path, error)) &&
           announce(call, entry, was != ROLE_OTHER || entry->role != ROLE_OTHER, FALSE, error);
}

gboolean files_save(const struct tree_call *call, struct db_entry *entry, GError **error)
{
    return files_save_as_was(call, entry, entry->role, error);
}

static gboolean make_folders_above(const struct tree_call *call, const char *path, GError **error)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *above = g_strndup(path, (gsize)(slash - path));
        g_autoptr(DbEntry) folder = NULL;

        if (!files_find(call, above, &folder, error))
            return FALSE;
        if (folder && !S_ISDIR(folder->mode))
            return failure_on(error, ENOTDIR, above);
        if (folder)
            continue;
        folder = entry_new(call, above, S_IFDIR | 0755);
        if (!files_save(call, folder, error))
            return FALSE;
    }
    return TRUE;
}

struct db_entry *files_prepare(const struct tree_call *call, const char *path, GError **error)
{
    struct db_entry *entry;

    if (!files_find(call, path, &entry, error) || entry)
        return entry;
    return make_folders_above(call, path, error) ? entry_new(call, path, S_IFREG | 0644) : NULL;
}

gboolean files_sign(const struct tree_call *call, struct db_entry *entry, GError **error)
{
    const struct caller *caller = call->caller;
    const char *place = caller->folder && caller->checkout
                            ? path_below(caller->folder, caller->checkout->root)
                            : NULL;

    text_replace(&entry->place, place && *place ? g_strdup(place) : NULL);
    entry->written = call->now;
    entry->assignment = ASSIGNED_TO_ANYONE;
    g_clear_pointer(&entry->hint, g_free);
    return sessions_origin(call, &entry->origin, error);
}

gboolean files_add_version(const struct tree_call *call, const struct db_entry *entry,
                           struct db_version version, GError **error)
{
    if (!sessions_origin(call, &version.origin, error))
        return FALSE;
    /* A file that the plain copy is first seen with has whatever author it tells of. */
    if (version.action == VERSION_ADOPT && entry->assignment == ASSIGNED_UNDECIDED)
        version.origin = entry->origin;
    version.folder = entry->folder;
    version.path = entry->path;
    version.time = call->now;
    version.mode = entry->mode;
    version.mtime = entry->mtime;
    version.author = entry->origin;
    version.hint = entry->hint;
    return db_version_add(call_db(call), &version, error);
}

gboolean files_record(const struct tree_call *call, const struct db_entry *entry,
                      enum version_action action, GError **error)
{
    struct db_version version = {.action = action, .content = entry->content};

    return files_add_version(call, entry, version, error);
}

/* A small addition is put with the whole text, which lets the store end a long chain. */
static gint64 store_appended(const struct tree_call *call, const struct db_entry *entry,
                             GBytes *more, GError **error)
{
    if (g_bytes_get_size(more) >= DB_CONTENT_LARGE)
        return db_content_extend(call_db(call), entry->content, more, error);

    g_autoptr(GBytes) old = files_read(call, entry, error);
    g_autoptr(GBytes) joined = old ? bytes_join(old, more) : NULL;
    return joined ? db_content_put(call_db(call), joined, entry->content, error) : 0;
}

static gboolean set_content(const struct tree_call *call, struct db_entry *entry, GBytes *bytes,
                            gboolean appended, GError **error)
{
    gsize size = g_bytes_get_size(bytes) + (appended ? (gsize)entry->size : 0);

    if (size > LIMIT_FILE_BYTES)
        return failure_on(error, EFBIG, entry->path);

    gint64 content = appended ? store_appended(call, entry, bytes, error)
                              : db_content_put(call_db(call), bytes, entry->content, error);
    if (!content)
        return FALSE;
    if (content != entry->content && (!appended || !entry->generation))
        entry->generation = content;
    call->folder->tree->churn += g_bytes_get_size(bytes);
    entry->content = content;
    entry->size = (gint64)size;
    return TRUE;
}

static void set_attributes(struct db_entry *entry, struct tree_attributes attributes)
{
    if (attributes.mode)
        entry->mode = attributes.mode;
    if (attributes.mtime != TREE_KEEP_MTIME)
        entry->mtime = attributes.mtime;
}

gboolean files_commit(const struct tree_call *call, struct db_entry *entry,
                      const struct tree_change *change, enum version_action action, GError **error)
{
    if (S_ISDIR(entry->mode))
        return failure_on(error, EISDIR, entry->path);
    if (!change->attributes.mode && !S_ISREG(entry->mode))
        entry->mode = S_IFREG | 0644;
    entry->mtime = call->now;
    set_attributes(entry, change->attributes);
    return set_content(call, entry, change->bytes, change->append, error) &&
           files_save(call, entry, error) &&
           (entry->role == ROLE_PAGE ||
            files_record(call, entry, change->append ? VERSION_APPEND : action, error));
}

gboolean files_unlink(const struct tree_call *call, const struct db_entry *entry, GError **error)
{
    gboolean has_children = FALSE;

    if (S_ISDIR(entry->mode) &&
        !db_entry_has_children(call_db(call), entry->folder, entry->path, &has_children, error))
        return FALSE;
    if (has_children)
        return failure_on(error, ENOTEMPTY, entry->path);
    return db_entry_delete(call_db(call), entry, error) &&
           files_touch_parent(call, entry->path, error) &&
           announce(call, entry, entry->role != ROLE_OTHER, TRUE, error);
}

/* A file that was made and never written has no version that could bring it back. */
static gboolean record_if_unrecorded(const struct tree_call *call, const struct db_entry *entry,
                                     GError **error)
{
    g_autoptr(DbVersion) last = NULL;

    if (entry->size > 0)
        return TRUE;
    return db_version_before(call_db(call), entry->folder, entry->path, G_MAXINT64, &last, error) &&
           ((last && last->content) ||
            files_record(&(struct tree_call){call->folder, call->folder->tree->nobody, call->now},
                         entry, VERSION_WRITE, error));
}

gboolean files_delete(const struct tree_call *call, const struct db_entry *entry, GError **error)
{
    if (!files_unlink(call, entry, error))
        return FALSE;
    return S_ISDIR(entry->mode) || entry->role == ROLE_PAGE ||
           (record_if_unrecorded(call, entry, error) &&
            files_add_version(call, entry, (struct db_version){.action = VERSION_DELETE}, error));
}

gboolean files_look(const struct tree_call *call, const char *path, struct item *item,
                    GError **error)
{
    struct db_entry *entry = files_require(call, path, error);

    if (entry)
        item_from_entry(item, entry);
    return entry != NULL;
}

GPtrArray *files_list(const struct tree_call *call, const char *path, GError **error)
{
    g_autoptr(GPtrArray) entries = db_entry_children(call_db(call), call->folder->id, path, error);
    GPtrArray *names = entries ? names_new() : NULL;

    for (guint i = 0; entries && i < entries->len; i++)
        names_add_entry(names, entries->pdata[i]);
    return names;
}

gboolean files_create(const struct tree_call *call, const char *path, guint32 mode,
                      const char *target, GError **error)
{
    g_autoptr(DbEntry) entry = files_prepare(call, path, error);
    g_autoptr(GBytes) bytes = bytes_from_text(S_ISLNK(mode) ? target : "");

    if (!entry)
        return FALSE;
    if (entry->id)
        return failure_on(error, EEXIST, path);
    entry->mode = mode;
    return (S_ISDIR(mode) || set_content(call, entry, bytes, FALSE, error)) &&
           files_save(call, entry, error) &&
           (!S_ISLNK(mode) || files_record(call, entry, VERSION_WRITE, error));
}

gboolean files_write(const struct tree_call *call, const char *path,
                     const struct tree_change *change, GError **error)
{
    g_autoptr(DbEntry) entry = files_prepare(call, path, error);

    return entry && files_sign(call, entry, error) &&
           files_commit(call, entry, change, VERSION_WRITE, error);
}

gboolean files_set_attributes(const struct tree_call *call, const char *path,
                              struct tree_attributes attributes, GError **error)
{
    g_autoptr(DbEntry) entry = files_require(call, path, error);

    if (!entry)
        return FALSE;
    if (attributes.mode)
        attributes.mode = (entry->mode & S_IFMT) | (attributes.mode & ~(guint32)S_IFMT);
    set_attributes(entry, attributes);
    return files_save(call, entry, error);
}

gboolean files_remove(const struct tree_call *call, const char *path, GError **error)
{
    g_autoptr(DbEntry) entry = files_require(call, path, error);

    return entry && files_delete(call, entry, error);
}

gboolean files_import(const struct tree_call *call, const struct tree_import *change,
                      GError **error)
{
    g_autoptr(DbEntry) entry = files_prepare(call, change->path, error);
    struct tree_change write = {change->content, FALSE, {change->mode, change->mtime}};

    if (!entry)
        return FALSE;
    if (!S_ISDIR(change->mode))
        return files_commit(call, entry, &write, VERSION_ADOPT, error);
    set_attributes(entry, write.attributes);
    return files_save(call, entry, error);
}
