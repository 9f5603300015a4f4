#include "fs/memory/index_git.h"

#include "fs/core/files.h"
#include "fs/memory/index.h"
#include "fs/memory/moved_repo.h"
#include "fs/memory/topics.h"

static gboolean is_import(const struct tree_call *call)
{
    return call->caller == call->folder->tree->nobody;
}

static gboolean acts_as_git(const struct tree_call *call, enum memory_git git)
{
    return caller_habits(call->caller).tracks_files || (is_import(call) && git != MEMORY_GIT_NONE);
}

/* For a folder that git has not yet used while it was mounted. */
static gboolean is_in_repository(const struct tree_call *call)
{
    const struct tree_host *host = &call->folder->tree->host;
    struct memory_state *state = memory_state_of(call->folder);
    g_autoptr(DbEntry) own = NULL;

    if (!state->was_located) {
        g_autofree char *above = g_path_get_dirname(call->folder->path);
        gboolean unknown;
        g_autoptr(Checkout) checkout = host->locate(above, &unknown, host->data);

        state->was_located = !unknown;
        state->is_in_checkout = checkout && checkout->is_git;
    }
    return state->is_in_checkout || (files_find(call, ".git", &own, NULL) && own);
}

/* From now on the stored pages are git's. */
static gboolean hold(const struct tree_call *call, GError **error)
{
    struct db_memory_status status;

    return db_memory_status(call_db(call), call->folder->id, &status, error) &&
           (status.git == MEMORY_GIT_HOLDS ||
            (index_refresh(call, FALSE, error) &&
             db_memory_set_git(call_db(call), call->folder->id, MEMORY_GIT_HOLDS, error)));
}

gboolean index_git_enter(const struct tree_call *call, gboolean *is_git, GError **error)
{
    struct db_memory_status status;

    if (!db_memory_status(call_db(call), call->folder->id, &status, error))
        return FALSE;
    *is_git = is_import(call) && (status.git != MEMORY_GIT_NONE || is_in_repository(call));
    return !*is_git || hold(call, error);
}

gboolean index_git_take_back(const struct tree_call *call, GError **error)
{
    struct db_memory_status status;

    return db_memory_status(call_db(call), call->folder->id, &status, error) &&
           (status.git != MEMORY_GIT_HOLDS ||
            db_memory_set_git(call_db(call), call->folder->id, MEMORY_GIT_SEEN, error)) &&
           db_memory_set_stale(call_db(call), call->folder->id, MEMORY_STALE, error);
}

gboolean index_outdate(const struct tree_call *call, GError **error)
{
    struct db_memory_status status;

    if (!db_memory_status(call_db(call), call->folder->id, &status, error))
        return FALSE;
    if (status.git == MEMORY_GIT_HOLDS && !acts_as_git(call, status.git))
        return index_git_take_back(call, error);
    return status.stale ||
           db_memory_set_stale(call_db(call), call->folder->id, MEMORY_STALE, error);
}

static gboolean store(const struct tree_call *call, const char *path,
                      const struct tree_change *change, GError **error)
{
    g_autoptr(DbEntry) entry =
        index_remove_placeholder(call, path, error) ? files_prepare(call, path, error) : NULL;

    if (!entry)
        return FALSE;
    entry->role = ROLE_PAGE;
    return files_commit(call, entry, change, VERSION_WRITE, error) && index_outdate(call, error);
}

/* Pages that another machine has committed go on under its mark, or each commit would change it. */
static gboolean take_mark(const struct tree_call *call, GBytes *page, GError **error)
{
    char mark[INDEX_MARK_LENGTH + 1];
    guint number;

    return !index_identify(page, mark, &number) || index_set_mark(call, mark, error);
}

/* A checkout replaces one page after another, and the last makes all the notes known exactly. */
static gboolean follow(const struct tree_call *call, struct notes_edit edit,
                       struct tree_attributes attributes, enum version_action action,
                       GError **error)
{
    g_autoptr(GPtrArray) stored = index_load_stored_pages(call, error);
    g_autoptr(GBytes) written = stored ? index_assemble_exactly(stored) : NULL;

    if (!written)
        return stored && index_apply_edit(call, edit, attributes, action, error);

    g_autoptr(GPtrArray) shown =
        index_refresh(call, FALSE, error) ? index_load_pages(call, error) : NULL;
    g_autoptr(GBytes) base = shown ? index_assemble(shown) : NULL;
    return base && index_apply_edit(call, (struct notes_edit){.base = base, .written = written},
                                    attributes, action, error);
}

gboolean index_git_delete(const struct tree_call *call, const char *path, GBytes *shown,
                          GError **error)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    struct notes_edit edit = {shown, TRUE, nothing, .page = index_page_number(path)};
    struct db_memory_status status;

    if (!db_memory_status(call_db(call), call->folder->id, &status, error))
        return FALSE;
    return status.git == MEMORY_GIT_HOLDS && acts_as_git(call, status.git)
               ? follow(call, edit, FILES_KEEP, VERSION_DELETE, error)
               : index_delete(call, path, shown, error);
}

static gboolean write_page(const struct tree_call *call, const char *path,
                           const struct tree_change *change, GError **error)
{
    if (g_str_equal(path, HIDDEN_NAME))
        return index_take_hidden(call, change, error);

    g_autoptr(GBytes) base = index_removed_text(call, path);
    if (!base)
        base = index_stored_text(call, path, error);
    if (!base || !store(call, path, change, error) ||
        !index_apply_other_removals(call, path, error))
        return FALSE;

    g_autoptr(GBytes) written = index_stored_text(call, path, error);
    struct notes_edit edit = {base, TRUE, written, .page = index_page_number(path)};
    index_cancel_removal(call, path);
    return written && take_mark(call, written, error) &&
           follow(call, edit, change->attributes, is_import(call) ? VERSION_ADOPT : VERSION_WRITE,
                  error);
}

gboolean index_git_import(const struct tree_call *call, const struct tree_import *change,
                          GError **error)
{
    struct tree_change write = {change->content, FALSE, {change->mode, change->mtime}};
    g_autoptr(GBytes) stored = index_stored_text(call, change->path, error);
    g_autoptr(DbEntry) entry = NULL;

    if (!stored || !files_find(call, change->path, &entry, error))
        return FALSE;
    /* The disk lacks a change to this page, so the two have to be merged. */
    if (change->base ? !g_bytes_equal(change->base, stored) : g_bytes_get_size(stored) > 0)
        return index_git_take_back(call, error) && index_import(call, change, error);
    if (change->mode)
        return write_page(call, change->path, &write, error);
    return (!entry || files_delete(call, entry, error)) &&
           (index_page_number(change->path) ? index_git_delete(call, change->path, stored, error)
                                            : index_outdate(call, error));
}

static gboolean look(const struct tree_call *call, const char *path, struct item *item,
                     GError **error)
{
    moved_repo_on_first_use(call);
    if (index_page_number(path))
        index_refresh(call, FALSE, NULL);
    return files_look(call, path, item, error);
}

/* Git can list and read while the store cannot be written. */
static GPtrArray *list(const struct tree_call *call, const char *path, GError **error)
{
    moved_repo_on_first_use(call);
    hold(call, NULL);
    return files_list(call, path, error);
}

static gboolean open_file(const struct tree_call *call, struct tree_reading *reading,
                          GError **error G_GNUC_UNUSED)
{
    if (path_is_document(reading->path))
        hold(call, NULL);
    return TRUE;
}

static gboolean create(const struct tree_call *call, const char *path, guint32 mode,
                       const char *target, GError **error)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);

    if (!hold(call, error))
        return FALSE;
    if (!index_is_reserved(path))
        return files_create(call, path, mode, target, error);
    if (!S_ISREG(mode))
        return failure(error, EPERM, "%s is a generated file", path);
    return store(call, path, &(struct tree_change){nothing, FALSE, {mode, TREE_KEEP_MTIME}}, error);
}

static gboolean write_file(const struct tree_call *call, const char *path,
                           const struct tree_change *change, GError **error)
{
    gboolean is_page = index_is_reserved(path) || index_is_page_text(path, change->bytes);

    return index_may_write(path, change->bytes, error) && hold(call, error) &&
           (is_page ? write_page : files_write)(call, path, change, error);
}

static gboolean set_attributes(const struct tree_call *call, const char *path,
                               struct tree_attributes attributes, GError **error)
{
    return hold(call, error) && files_set_attributes(call, path, attributes, error);
}

static gboolean remove_file(const struct tree_call *call, const char *path, GError **error)
{
    g_autoptr(DbEntry) entry = hold(call, error) ? files_require(call, path, error) : NULL;

    if (entry && entry->role == ROLE_PAGE && index_page_number(path)) {
        g_autoptr(GBytes) text = files_read(call, entry, error);

        if (!text)
            return FALSE;
        index_begin_removal(call, path, text);
    }
    return entry && files_delete(call, entry, error);
}

static gboolean rename_file(const struct tree_call *call, const char *from, const char *to,
                            GError **error)
{
    g_autoptr(DbEntry) source = hold(call, error) ? files_require(call, from, error) : NULL;

    if (!source)
        return FALSE;
    if (source->role != ROLE_PAGE && !index_page_number(to))
        return files_move(call, source, to, error) && topics_move_use(call, from, to, error);

    g_autoptr(GBytes) text = files_read(call, source, error);
    struct tree_change change = {text, FALSE, {source->mode, source->mtime}};
    return text && remove_file(call, from, error) && write_file(call, to, &change, error);
}

static gboolean is_generated(const struct tree_call *call G_GNUC_UNUSED,
                             const char *path G_GNUC_UNUSED)
{
    return FALSE;
}

const struct rules index_git_rules = {
    .look = look,
    .list = list,
    .open = open_file,
    .create = create,
    .write = write_file,
    .set_attributes = set_attributes,
    .remove = remove_file,
    .rename = rename_file,
    .is_generated = is_generated,
};
