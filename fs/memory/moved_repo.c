#include "fs/memory/moved_repo.h"

#include "fs/core/files.h"
#include "fs/core/project_folders.h"
#include "fs/core/sessions.h"
#include "fs/memory/index.h"
#include "fs/memory/index_git.h"
#include "store/text/utf8.h"

static char *memory_of(const struct tree *tree, const char *root)
{
    return tree->host.memory_folder(root, FALSE, tree->host.data);
}

static gboolean serves(const struct tree_folder *folder, const char *root)
{
    g_autofree char *path = memory_of(folder->tree, root);

    return g_strcmp0(path, folder->path) == 0;
}

static char *shown_path(const struct tree *tree, const char *path)
{
    g_autofree char *short_path = path_abbreviate(path, tree->host.home);

    return text_escape(short_path);
}

/* Takes `notice`. */
static void set_notice(const struct tree_call *call, struct db_memory *memory, char *notice)
{
    text_replace(&memory->notice, notice);
    memory->notice_time = call->now;
}

static gboolean is_stranger(const struct db_checkout *from, const struct db_checkout *owner)
{
    return from && from->is_git && !g_str_equal(from->project, owner->project) &&
           g_str_equal(from->main_root, owner->former_root);
}

/*
 * Takes `old` back to what it was before a stranger at the old path first changed it. Its content
 * is then 0 if the stranger made it.
 */
static gboolean rewind_stranger(struct db *db, const struct db_checkout *owner,
                                struct db_entry *old, GError **error)
{
    struct db_version_filter filter = {.folder = old->folder, .path = old->path};
    g_autoptr(GPtrArray) versions = db_version_list(db, filter, error);
    const struct db_version none = {0}, *own = &none;

    for (guint i = 0; versions && i < versions->len; i++) {
        const struct db_version *version = versions->pdata[i];
        g_autoptr(DbOrigin) author = db_origin_get(db, version->origin, error);

        if (!author)
            return FALSE;
        if (is_stranger(author->checkout, owner)) {
            old->content = old->generation = own->content;
            old->size = own->size;
            old->mtime = own->mtime;
            old->origin = own->origin;
            break;
        }
        if (version->action != VERSION_ABANDON)
            own = version;
    }
    return versions != NULL;
}

static gboolean copy_entry(const struct tree_call *call, const struct db_entry *old,
                           const struct db_checkout *owner, GError **error)
{
    g_autoptr(DbEntry) copy = db_entry_copy(old);

    if (!rewind_stranger(call_db(call), owner, copy, error))
        return FALSE;
    if (old->role == ROLE_PAGE || (!S_ISDIR(old->mode) && !copy->content))
        return TRUE;

    g_autoptr(DbEntry) place = files_prepare(call, old->path, error);
    if (!place || place->id)
        return place != NULL;
    copy->id = 0;
    copy->folder = call->folder->id;
    return files_save(call, copy, error) &&
           (S_ISDIR(copy->mode) || files_record(call, copy, VERSION_ADOPT, error));
}

static gboolean copy_notes(const struct tree_call *call, gint64 source,
                           const struct db_checkout *owner, struct index_state *state,
                           GError **error)
{
    g_autoptr(DbMemory) old = db_memory_get(call_db(call), source, error);

    if (!old)
        return FALSE;

    struct db_entry index = {
        .folder = source, .path = INDEX_NAME, .content = old->notes, .mtime = old->mtime};
    g_autoptr(GBytes) text = rewind_stranger(call_db(call), owner, &index, error)
                                 ? db_content_get(call_db(call), index.content, error)
                                 : NULL;
    return text && (!index.content ||
                    index_save_notes(call, state, notes_new(text, old->times, index.mtime),
                                     (struct tree_attributes){old->mode, index.mtime},
                                     VERSION_ADOPT, error));
}

static gboolean inherit(const struct tree_call *call, const struct db_checkout *owner,
                        struct index_state *state, GError **error)
{
    const struct tree *tree = call->folder->tree;
    g_autofree char *old_path = memory_of(tree, owner->former_root);
    gint64 source = 0;

    if (old_path && !db_folder_find(tree->db, old_path, &source, error))
        return FALSE;
    if (!source || source == call->folder->id)
        return TRUE;

    g_autoptr(GPtrArray) entries = db_entry_descendants(tree->db, source, "", error);
    if (!entries || entries->len == 0)
        return entries != NULL;
    for (guint i = 0; i < entries->len; i++)
        if (!copy_entry(call, entries->pdata[i], owner, error))
            return FALSE;

    g_autofree char *from = shown_path(tree, owner->former_root);
    set_notice(call, state->memory,
               g_strdup_printf("This repository has moved from %s, and its memory was copied here.",
                               from));
    return copy_notes(call, source, owner, state, error) && index_git_take_back(call, error);
}

static void warn_of_predecessor(const struct tree_call *call, const struct db_checkout *owner,
                                GPtrArray *checkouts, struct db_memory *memory)
{
    for (guint i = 0; i < checkouts->len; i++) {
        const struct db_checkout *other = checkouts->pdata[i];

        /* One that has used this folder: merely having been at the path is not enough. */
        if (other->id != memory->checkout || !other->is_git ||
            g_str_equal(other->project, owner->project) ||
            (!g_str_equal(other->main_root, owner->main_root) &&
             g_strcmp0(other->former_root, owner->main_root) != 0))
            continue;
        set_notice(call, memory,
                   g_strdup("Another repository was at this path before. Older notes here were "
                            "written for it, and may not apply."));
    }
}

static gboolean take_into_use(const struct tree_call *call, gint64 checkout, GError **error)
{
    g_autoptr(GPtrArray) checkouts = db_checkout_list(call_db(call), error);
    const struct db_checkout *owner = NULL;
    g_auto(IndexState) state = {0};

    if (!checkouts || !index_state_load(call, &state, error))
        return FALSE;

    gboolean has_topics;
    if (!db_topic_any(call_db(call), call->folder->id, &has_topics, error))
        return FALSE;
    for (guint i = 0; i < checkouts->len; i++)
        if (((struct db_checkout *)checkouts->pdata[i])->id == checkout)
            owner = checkouts->pdata[i];
    if (!owner)
        return TRUE;
    if (has_topics || !bytes_are_blank(state.notes->text))
        warn_of_predecessor(call, owner, checkouts, state.memory);
    else if (!state.memory->checkout && owner->former_root && !inherit(call, owner, &state, error))
        return FALSE;
    state.memory->checkout = checkout;
    return db_memory_save(call_db(call), call->folder->id, state.memory, error) &&
           (state.memory->notice_time != call->now ||
            db_memory_set_stale(call_db(call), call->folder->id, MEMORY_STALE, error));
}

void moved_repo_on_first_use(const struct tree_call *call)
{
    const struct caller *caller = call->caller;
    struct tree_call own = tree_own_call(call->folder, call->now);
    g_autoptr(GError) error = NULL;
    gint64 last;

    if (!caller->checkout_id ||
        !db_checkout_of_memory(call_db(call), call->folder->id, &last, NULL) ||
        last == caller->checkout_id || !serves(call->folder, caller->checkout->main_root))
        return;
    if (!db_begin(call_db(call), DB_DURABLE, &error) ||
        !db_end(call_db(call), take_into_use(&own, caller->checkout_id, &error), &error))
        g_warning("cannot tell whose memory %s is: %s", call->folder->path, error->message);
}

static gboolean collide(const struct db_checkout *one, const struct db_checkout *other)
{
    g_autofree char *slug = claude_project_slug(one->main_root);
    g_autofree char *other_slug = claude_project_slug(other->main_root);

    return g_str_equal(slug, other_slug) && !g_str_equal(one->main_root, other->main_root);
}

gboolean moved_repo_report_collision(const struct tree_call *call, GPtrArray *sentences,
                                     GError **error)
{
    struct tree *tree = call->folder->tree;
    g_autoptr(GPtrArray) checkouts = db_checkout_list(tree->db, error);
    const struct db_checkout *first = NULL;

    for (guint i = 0; checkouts && i < checkouts->len; i++) {
        const struct db_checkout *checkout = checkouts->pdata[i];

        if (!tree_is_memory_of(call->folder, checkout) || (first && !collide(first, checkout)) ||
            !sessions_checkout_exists(tree, checkout))
            continue;
        if (!first) {
            first = checkout;
            continue;
        }

        g_autofree char *one = shown_path(tree, first->main_root);
        g_autofree char *other = shown_path(tree, checkout->main_root);
        g_ptr_array_add(sentences,
                        g_strdup_printf("%s and %s share one memory folder, because their "
                                        "paths differ only in punctuation; rename one",
                                        one, other));
        break;
    }
    return checkouts != NULL;
}
