#include "fs/memory/rules.h"

#include "fs/core/caller_view.h"
#include "fs/core/files.h"
#include "fs/core/last_read.h"
#include "fs/memory/index.h"
#include "fs/memory/index_git.h"
#include "fs/memory/moved_repo.h"
#include "fs/memory/topics.h"
#include "store/base/timers.h"

/* The number of the last page before a process began to remove topics. */
static const struct caller_view_kind last_page = {CALLER_VIEW_PER_PROCESS};

/* Removing topics shortens the index, and `rm *.md` must still find the pages that it was given. */
static gboolean has_just_vanished(const struct tree_call *call, guint number)
{
    return number <= GPOINTER_TO_UINT(caller_view_get(call, &last_page, ""));
}

static gboolean is_generated(const struct tree_call *call, const char *path)
{
    guint number = index_page_number(path);
    g_autoptr(DbEntry) entry = NULL;

    if (number <= 1)
        return number == 1;
    if (files_find(call, path, &entry, NULL) && entry)
        return entry->role == ROLE_PAGE;
    return index_has_laid_out(call, path) || has_just_vanished(call, number) ||
           index_is_being_removed(call, path) || caller_view_get(call, CALLER_VIEW_OWN_WRITE, path);
}

static gboolean classify(const struct tree_call *call G_GNUC_UNUSED, struct db_entry *entry,
                         GError **error G_GNUC_UNUSED)
{
    if (entry->role != ROLE_PAGE)
        entry->role = S_ISREG(entry->mode) && topics_is_name(entry->path) ? ROLE_TOPIC : ROLE_OTHER;
    return TRUE;
}

/* While the store cannot be written, the pages are served as they were last generated. */
static void refresh(const struct tree_call *call)
{
    index_refresh(call, FALSE, NULL);
}

static gboolean look(const struct tree_call *call, const char *path, struct item *item,
                     GError **error)
{
    guint number = index_page_number(path);

    moved_repo_on_first_use(call);
    if (number)
        refresh(call);
    if (!number || !has_just_vanished(call, number))
        return index_look(call, path, item, error);
    if (!index_look(call, path, item, NULL))
        item_generate(item, path, S_IFREG | 0644, g_bytes_new(NULL, 0), call->now);
    return TRUE;
}

static GPtrArray *list(const struct tree_call *call, const char *path, GError **error)
{
    moved_repo_on_first_use(call);
    if (*path)
        return files_list(call, path, error);
    refresh(call);
    return index_list(call, error);
}

static gboolean open_file(const struct tree_call *call G_GNUC_UNUSED, struct tree_reading *reading,
                          GError **error G_GNUC_UNUSED)
{
    if (path_is_document(reading->path)) {
        reading->started = last_read_note_read;
        reading->finished = topics_note_use;
    }
    return TRUE;
}

static gboolean create(const struct tree_call *call, const char *path, guint32 mode,
                       const char *target, GError **error)
{
    if (!is_generated(call, path) && !index_is_reserved(path))
        return files_create(call, path, mode, target, error);
    if (!S_ISREG(mode) || !index_page_number(path))
        return failure(error, EPERM, "%s is a generated file", path);
    /* Made again just after it was removed or renamed away: the write that follows decides. */
    if (index_is_being_removed(call, path) || caller_view_get(call, CALLER_VIEW_ABSENT, path))
        return !index_is_being_removed(call, path) || index_remove(call, path, error);

    g_auto(IndexState) state = {0};
    return index_state_load(call, &state, error) &&
           index_save_notes(call, &state,
                            notes_new(state.notes->text, state.notes->times, call->now),
                            (struct tree_attributes){mode, TREE_KEEP_MTIME}, VERSION_WRITE, error);
}

static gboolean write_file(const struct tree_call *call, const char *path,
                           const struct tree_change *change, GError **error)
{
    if (!index_may_write(path, change->bytes, error))
        return FALSE;
    if (g_str_equal(path, HIDDEN_NAME))
        return failure(error, EPERM, "%s is a generated file", path);
    if (is_generated(call, path) || (!change->append && index_is_page_text(path, change->bytes)))
        return index_write(call, path, change, error);
    return (topics_is_name(path) ? topics_write : files_write)(call, path, change, error);
}

/* The plain copy comes this way too. */
static gboolean set_attributes(const struct tree_call *call, const char *path,
                               struct tree_attributes attributes, GError **error)
{
    gboolean is_git;

    if (!index_git_enter(call, &is_git, error))
        return FALSE;
    return !is_git && is_generated(call, path)
               ? index_set_attributes(call, attributes, error)
               : files_set_attributes(call, path, attributes, error);
}

static gboolean note_last_page(const struct tree_call *call, GError **error)
{
    g_autoptr(GPtrArray) pages =
        db_entry_newest_first(call_db(call), call->folder->id, ROLE_PAGE, error);
    GPtrArray *laid_out = memory_state_of(call->folder)->laid_out;
    guint last = GPOINTER_TO_UINT(caller_view_get(call, &last_page, ""));

    for (guint i = 0; pages && i < pages->len; i++)
        last = MAX(last, index_page_number(((struct db_entry *)pages->pdata[i])->path));
    if (laid_out && laid_out->len > 0)
        last = MAX(last, ((struct index_page *)laid_out->pdata[laid_out->len - 1])->number);
    if (last)
        caller_view_set(call, &last_page, "", CALLER_VIEW_MOMENT, GUINT_TO_POINTER(last), NULL);
    return pages != NULL;
}

static gboolean remove_file(const struct tree_call *call, const char *path, GError **error)
{
    if (is_generated(call, path))
        return index_remove(call, path, error);
    return (!topics_is_name(path) || note_last_page(call, error)) &&
           files_remove(call, path, error);
}

static gboolean rename_file(const struct tree_call *call, const char *from, const char *to,
                            GError **error)
{
    g_autoptr(DbEntry) source = files_require(call, from, error);
    g_autoptr(DbEntry) target = NULL;

    if (!source || !files_find(call, to, &target, error))
        return FALSE;
    if (is_generated(call, to))
        return files_rename_as_write(call, source, to, error);

    /* A topic that takes a free name keeps its identity. Anything else brings only its text. */
    gboolean over_topic = target && target->role == ROLE_TOPIC;
    gboolean is_write =
        S_ISREG(source->mode) && topics_is_name(to) && (source->role != ROLE_TOPIC || over_topic);
    return (is_write ? files_rename_as_write(call, source, to, error)
                     : topics_move(call, source, to, error)) &&
           topics_move_use(call, from, to, error);
}

static gboolean import(const struct tree_call *call, const struct tree_import *change,
                       GError **error)
{
    const char *path = change->path;
    gboolean is_file = S_ISREG(change->mode);
    gboolean was_page = index_is_reserved(path) || index_is_page_text(path, change->base);
    gboolean is_git;

    if (!index_git_enter(call, &is_git, error))
        return FALSE;
    if (is_file ? was_page || index_is_page_text(path, change->content) : was_page && !change->mode)
        return (is_git ? index_git_import : index_import)(call, change, error);
    if (!change->mode)
        return files_remove(call, path, error);

    /* A user's own file has appeared under the name of a page that was not copied yet. */
    g_autoptr(DbEntry) entry = NULL;
    if (!files_find(call, path, &entry, error) ||
        (entry && entry->role == ROLE_PAGE &&
         (!files_delete(call, entry, error) || !index_outdate(call, error))))
        return FALSE;
    return (is_file && topics_is_name(path) ? topics_import : files_import)(call, change, error);
}

static gboolean settle(const struct tree_call *call, gboolean final, GError **error)
{
    return index_apply_removals(call->folder, final, call->now, error) &&
           index_refresh(call, final, error);
}

static const struct rules rules = {
    .attach = index_attach,
    .detach = memory_state_detach,
    .settle = settle,
    .may_add = index_may_add,
    .enter = moved_repo_on_first_use,
    .look = look,
    .list = list,
    .open = open_file,
    .create = create,
    .write = write_file,
    .set_attributes = set_attributes,
    .remove = remove_file,
    .rename = rename_file,
    .for_git = &index_git_rules,
    .import = import,
    .finish_import = index_finish_import,
    .is_generated = is_generated,
    .is_reserved = index_is_reserved,
    .is_common = index_is_common,
    .classify = classify,
    .followed = topics_move_use,
    .changed = topics_changed,
};

const struct feature memory_feature = {.rules = &rules, .kind = FOLDER_MEMORY};
