#include "fs/handoffs/assign.h"

#include "fs/core/files.h"
#include "fs/handoffs/format/latest.h"
#include "fs/handoffs/format/name.h"
#include "fs/handoffs/latest.h"
#include "fs/handoffs/recipients.h"
#include "fs/handoffs/rules.h"
#include "store/text/utf8.h"

static gboolean check_folder(const struct tree_call *call, GError **error)
{
    return call->folder->kind == FOLDER_HANDOFFS ||
           failure(error, EINVAL, "it is in a memory folder, not among the handoffs");
}

/* A branch and a commit mean nothing in another project. */
static gboolean set_checkout(const struct tree_call *call, struct db_entry *entry,
                             const struct checkout *here, GError **error)
{
    g_autoptr(DbOrigin) old = db_origin_get(call_db(call), entry->origin, error);
    gint64 checkout = old ? sessions_checkout(call->folder->tree, here, error) : 0;

    if (!checkout)
        return FALSE;

    gboolean same = recipients_same_project(old->checkout, here);
    entry->origin = db_origin_ensure(call_db(call), old->session ? old->session->id : 0, checkout,
                                     same ? old->branch : NULL, same ? old->head : NULL, error);
    entry->assignment = ASSIGNED_TO_ANYONE;
    g_clear_pointer(&entry->hint, g_free);
    return entry->origin != 0;
}

static gboolean assign(const struct tree_call *call, const char *path,
                       const struct checkout *checkout, GError **error)
{
    g_autoptr(DbEntry) entry = NULL;

    if (!files_find(call, path, &entry, error))
        return FALSE;
    if (!entry || !handoffs_is_handoff(entry))
        return failure(error, entry ? EINVAL : ENOENT, "%s",
                       entry ? "it is not a handoff" : "there is no such handoff");
    return set_checkout(call, entry, checkout, error) && files_save(call, entry, error);
}

gboolean tree_assign(const struct tree_call *call, const char *path,
                     const struct checkout *checkout, GError **error)
{
    return check_folder(call, error) && db_begin(call_db(call), DB_DURABLE, error) &&
           db_end(call_db(call), assign(call, path, checkout, error), error);
}

static gboolean check_text(GBytes *text, GError **error)
{
    if (text_is_binary(text))
        return failure(error, EINVAL, "it is not text");

    g_autoptr(GBytes) decoded = text_decode(text, NULL);
    if (bytes_are_blank(decoded))
        return failure(error, EINVAL, "it is empty");
    return !latest_is_copy(text) ||
           failure(error, EINVAL, "it is a copy of latest.md; import the handoffs that it shows");
}

/* Leaves `*path` NULL if there is none. */
static gboolean find_twin(const struct tree_call *call, GBytes *text, char **path, GError **error)
{
    g_autoptr(GPtrArray) entries = db_entry_descendants(call_db(call), call->folder->id, "", error);
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    gboolean found = FALSE;

    g_ptr_array_set_size(one, 1);
    for (guint i = 0; entries && i < entries->len && !found; i++) {
        const struct db_entry *entry = one->pdata[0] = entries->pdata[i];

        if (!latest_find_equal(call, one, text, &found, error))
            return FALSE;
        if (found)
            *path = g_strdup(entry->path);
    }
    return entries != NULL;
}

/* A number goes before the ending that says "done", or it would undo that. */
static char *choose_name(const struct tree_call *call, const struct imported_handoff *imported,
                         GError **error)
{
    const char *name = path_name(imported->source);
    g_autofree char *parent = path_parent(imported->source);
    enum entry_role role = handoffs_role(name);

    if (role == ROLE_OTHER || latest_is_name(name))
        return latest_generate_name(call, "", imported->text, imported->mtime, error);

    gboolean archived = handoffs_is_archive(path_name(parent), strlen(path_name(parent)));
    g_autofree char *stem = g_strndup(name, (gsize)(handoff_ending(name) - name));
    return files_free_name(call, stem,
                           archived || role == ROLE_CONSUMED ? HANDOFF_CONSUMED_ENDING
                                                             : HANDOFF_PENDING_ENDING,
                           error);
}

static gboolean take_in(const struct tree_call *call, const char *path,
                        const struct imported_handoff *imported, GError **error)
{
    g_autoptr(DbEntry) entry =
        files_check_path(path, error) ? files_prepare(call, path, error) : NULL;
    struct tree_change change = {imported->text, FALSE, {0, MIN(imported->mtime, call->now)}};

    if (!entry || (imported->checkout && !set_checkout(call, entry, imported->checkout, error)))
        return FALSE;
    entry->written = change.attributes.mtime;
    return files_commit(call, entry, &change, VERSION_ADOPT, error);
}

char *tree_take_in(const struct tree_call *call, const struct imported_handoff *imported,
                   gboolean *is_new, GError **error)
{
    struct db *db = call_db(call);
    g_autofree char *path = NULL;

    if (!check_folder(call, error) || !check_text(imported->text, error) ||
        !find_twin(call, imported->text, &path, error))
        return NULL;
    *is_new = !path;
    if (path)
        return g_steal_pointer(&path);

    path = choose_name(call, imported, error);
    gboolean ok = path && sessions_register(call->folder->tree, call->caller, call->now, error) &&
                  db_begin(db, DB_DURABLE, error) &&
                  db_end(db, take_in(call, path, imported, error), error);
    return ok ? g_steal_pointer(&path) : NULL;
}
