/* From a write, removal or import of a page to a change of the notes. */
#include "fs/tree/bases.h"
#include "fs/tree/files.h"
#include "fs/tree/overlay.h"
#include "fs/tree/pages.h"
#include "store/text/merge.h"

/* How long the pages of one copy from another folder may take to arrive. */
#define ARRIVAL_DURATION (10 * MINUTE)

/* How long mv may take to fill the page that it has removed and made again. */
#define REFILL_DURATION (20 * SECOND)

struct drop {
    struct caller *caller;
    char *path;
    GBytes *shown;
    gint64 due;
};

/* The pages of another folder's index that have been copied in so far. */
struct arrivals {
    char mark[INDEX_MARK_LENGTH + 1];
    GPtrArray *pages;
};

static void drop_free(gpointer data)
{
    struct drop *drop = data;

    caller_unref(drop->caller);
    g_free(drop->path);
    g_bytes_unref(drop->shown);
    g_free(drop);
}

GPtrArray *pages_drops_new(void)
{
    return g_ptr_array_new_with_free_func(drop_free);
}

static struct drop *find_drop(const struct tree_call *call, const char *path)
{
    for (guint i = 0; i < call->folder->drops->len; i++) {
        struct drop *drop = call->folder->drops->pdata[i];

        if (drop->caller->session_id == call->caller->session_id && g_str_equal(drop->path, path))
            return drop;
    }
    return NULL;
}

gboolean pages_is_being_removed(const struct tree_call *call, const char *path)
{
    return find_drop(call, path) != NULL;
}

/* What the caller would read at `path`, or did before it removed it. Empty if nothing. */
static GBytes *shown_at(const struct tree_call *call, const char *path, GError **error)
{
    const struct drop *drop = find_drop(call, path);
    g_autoptr(GError) problem = NULL;
    GBytes *shown = drop ? g_bytes_ref(drop->shown) : tree_peek(call, path, &problem);

    if (g_error_matches(problem, BATON_ERROR, ENOENT))
        return g_bytes_new(NULL, 0);
    if (!shown)
        g_propagate_error(error, g_steal_pointer(&problem));
    return shown;
}

/* Of `edit`, takes the base, what was written and the page. */
static gboolean apply(const struct tree_call *call, struct notes_edit edit,
                      struct tree_attributes attributes, enum version_action action, GError **error)
{
    g_autoptr(GPtrArray) pages = pages_refresh(call, FALSE, error) ? pages_load(call, error) : NULL;
    g_auto(IndexState) state = {0};

    if (!pages || !index_state_load(call, &state, error))
        return FALSE;
    edit.pages = pages;
    edit.now = action == VERSION_ADOPT ? MIN(attributes.mtime, call->now) : call->now;
    return pages_save_notes(call, &state, notes_apply(state.notes, &edit), attributes, action,
                            error);
}

static gboolean apply_drop(const struct tree_call *call, const struct drop *drop, GError **error)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    struct notes_edit edit = {drop->shown, TRUE, nothing, .page = index_page_number(drop->path)};
    /* Whatever the session writes there next is all new, however much of it it once read. */
    struct base none = {.by_process = TRUE};

    return apply(call, edit, FILES_KEEP, VERSION_DELETE, error) &&
           bases_note_write(call, drop->path, &none, nothing, 0, error);
}

gboolean pages_apply_drops(struct tree_folder *folder, gboolean all, gint64 now, GError **error)
{
    struct db *db = folder->tree->db;

    for (guint i = 0; i < folder->drops->len;) {
        const struct drop *drop = folder->drops->pdata[i];
        struct tree_call call = {folder, drop->caller, now};

        if (!all && now < drop->due) {
            tree_wake(folder->tree, drop->due);
            i++;
            continue;
        }
        if (!db_begin(db, DB_DURABLE, error) || !db_end(db, apply_drop(&call, drop, error), error))
            return FALSE;
        overlay_clear(&call, OVERLAY_ABSENT, drop->path);
        g_ptr_array_remove_index(folder->drops, i);
    }
    return TRUE;
}

gboolean pages_remove(const struct tree_call *call, const char *path, GError **error)
{
    gboolean refilling = find_drop(call, path) && (call->caller->traits & PROGRAM_MOVES);
    struct drop drop = {.shown = shown_at(call, path, error),
                        .due = call->now + (refilling ? REFILL_DURATION : OVERLAY_MOMENT)};

    if (!drop.shown)
        return FALSE;
    g_ptr_array_remove(call->folder->drops, find_drop(call, path));
    drop.caller = caller_ref(call->caller);
    drop.path = g_strdup(path);
    g_ptr_array_add(call->folder->drops, g_memdup2(&drop, sizeof drop));
    tree_wake(call->folder->tree, drop.due);
    return TRUE;
}

static void arrivals_free(gpointer data)
{
    struct arrivals *arrivals = data;

    g_ptr_array_unref(arrivals->pages);
    g_free(arrivals);
}

/* Whether the text is a page of another folder's index. Sets that folder's mark and the number. */
static gboolean is_foreign(const struct tree_call *call, GBytes *text, char *mark, guint *number)
{
    if (!index_identify(text, mark, number))
        return FALSE;

    g_autoptr(DbMemory) memory = db_memory_get(call_db(call), call->folder->id, NULL);
    return memory && !g_str_equal(mark, memory->mark);
}

/* Another folder's pages add to the notes. They come in any order, and end up in their own. */
static gboolean take_foreign(const struct tree_call *call, const char *mark, guint number,
                             const struct tree_change *change, enum version_action action,
                             GError **error)
{
    const struct arrivals *earlier = overlay_get(call, OVERLAY_ARRIVALS, "");
    g_autoptr(GPtrArray) none = index_pages_new();
    GPtrArray *before = earlier && g_str_equal(earlier->mark, mark) ? earlier->pages : none;
    g_autoptr(GPtrArray) after = index_pages_new();

    for (guint i = 0; i < before->len; i++) {
        const struct index_page *page = before->pdata[i];

        if (page->number != number)
            index_pages_add(after, page->number, page->text);
    }
    index_pages_add(after, number, change->bytes);

    g_autoptr(GBytes) base = index_assemble(before);
    g_autoptr(GBytes) written = index_assemble(after);
    if (!apply(call, (struct notes_edit){.base = base, .written = written}, change->attributes,
               action, error))
        return FALSE;

    struct arrivals *arrivals = g_new(struct arrivals, 1);
    g_strlcpy(arrivals->mark, mark, sizeof arrivals->mark);
    arrivals->pages = g_steal_pointer(&after);
    overlay_set(call, OVERLAY_ARRIVALS, "", ARRIVAL_DURATION, arrivals, arrivals_free);
    return TRUE;
}

/* A program that rewrites the pages one by one must not have lines shift between them meanwhile. */
static gboolean freeze_pages(const struct tree_call *call, GError **error)
{
    g_autoptr(GPtrArray) pages = pages_load(call, error);

    for (guint i = 0; pages && !call->caller->is_client && i < pages->len; i++) {
        const struct index_page *page = pages->pdata[i];
        g_autofree char *name = index_page_name(page->number);

        if (!overlay_get(call, OVERLAY_ECHO, name))
            overlay_echo(call, name, page->text);
    }
    return pages != NULL;
}

/*
 * With no base, a write replaces what was shown. So it does after the session's own write, unless
 * it is nearer to what that session wrote, part of which may have moved to the pages since.
 */
static gboolean replaces_shown(const struct base *base, GBytes *shown, GBytes *written)
{
    return !base->bytes || (!base->others_wrote && !base->by_process && !base->record.was_read &&
                            g_bytes_get_size(base->bytes) > 0 &&
                            merge_distance(shown, written) < merge_distance(base->bytes, written));
}

/* The index of the caller's first waiting removal of a page other than `path`, or -1. */
static gint find_other_drop(const struct tree_call *call, const char *path)
{
    for (guint i = 0; i < call->folder->drops->len; i++) {
        const struct drop *drop = call->folder->drops->pdata[i];

        if (drop->caller->session_id == call->caller->session_id && !g_str_equal(drop->path, path))
            return (gint)i;
    }
    return -1;
}

/* An unpaged index that follows the removal of pages takes their place, notes and all. */
static gboolean apply_other_drops(const struct tree_call *call, const char *path, GError **error)
{
    for (gint i; (i = find_other_drop(call, path)) >= 0;) {
        if (!apply_drop(call, call->folder->drops->pdata[i], error))
            return FALSE;
        g_ptr_array_remove_index(call->folder->drops, (guint)i);
    }
    return TRUE;
}

static gboolean write_own(const struct tree_call *call, const char *path,
                          const struct tree_change *change, GError **error)
{
    g_autoptr(GBytes) shown = shown_at(call, path, error);
    g_auto(Base) base = {0};

    if (!shown || !freeze_pages(call, error) ||
        !bases_choose(call, path, INDEX_NAME, change->bytes, &base, error))
        return FALSE;

    if (index_page_number(path) == 1 && !pages_is_page_text(path, change->bytes) &&
        !apply_other_drops(call, path, error))
        return FALSE;

    gboolean blind = replaces_shown(&base, shown, change->bytes);
    struct notes_edit edit = {blind ? shown : base.bytes, base.bytes != NULL, change->bytes,
                              .page = index_page_number(path),
                              .removes_others = find_other_drop(call, path) >= 0};
    return apply(call, edit, change->attributes, VERSION_WRITE, error) &&
           bases_note_write(call, path, &base, change->bytes, base.record.content, error);
}

static gboolean append_to_page(const struct tree_call *call, const char *path, GBytes *text,
                               GError **error)
{
    g_autoptr(GBytes) shown = shown_at(call, path, error);
    g_autoptr(GBytes) written = shown ? bytes_join(shown, text) : NULL;
    struct notes_edit edit = {shown, TRUE, written, .page = index_page_number(path)};

    return written && apply(call, edit, FILES_KEEP, VERSION_APPEND, error);
}

/* A session may append a line in pieces. Anyone else's text starts a line of its own. */
static gboolean append_to_notes(const struct tree_call *call, GBytes *text, GError **error)
{
    g_autoptr(DbVersion) last = NULL;
    g_auto(IndexState) state = {0};
    gsize size;

    if (!index_state_load(call, &state, error) ||
        !db_version_before(call_db(call), call->folder->id, INDEX_NAME, G_MAXINT64, &last, error))
        return FALSE;

    const char *old = bytes_data(state.notes->text, &size);
    gboolean goes_on = size > 0 && old[size - 1] != '\n' && last &&
                       last->action == VERSION_APPEND && last->session == call->caller->session_id;
    g_autoptr(GBytes) joined = goes_on ? bytes_join(state.notes->text, text) : NULL;
    struct notes *notes = joined ? notes_replace(state.notes, joined, call->now)
                                 : notes_append(state.notes, text, call->now);
    return pages_save_notes(call, &state, notes, FILES_KEEP, VERSION_APPEND, error);
}

static gboolean append(const struct tree_call *call, const char *path, GBytes *text, GError **error)
{
    const struct drop *drop = find_drop(call, path);

    if ((drop && !apply_drop(call, drop, error)) || !bases_note_append(call, path, text, error))
        return FALSE;
    if (!drop && index_page_number(path) > 1)
        return append_to_page(call, path, text, error);
    return append_to_notes(call, text, error);
}

gboolean pages_is_page_text(const char *path, GBytes *bytes)
{
    char mark[INDEX_MARK_LENGTH + 1];
    guint number;

    return index_page_number(path) && bytes && index_identify(bytes, mark, &number);
}

/* The file that a writer made for a page's text, under a name that no page had just then. */
static gboolean remove_placeholder(const struct tree_call *call, const char *path, GError **error)
{
    g_autoptr(DbEntry) entry = NULL;

    return files_find(call, path, &entry, error) &&
           (!entry || entry->role == ROLE_PAGE ||
            (entry->size == 0 ? files_discard : files_delete)(call, entry, error));
}

static gboolean replace(const struct tree_call *call, const char *path,
                        const struct tree_change *change, GError **error)
{
    char mark[INDEX_MARK_LENGTH + 1];
    guint number;
    gboolean ok = is_foreign(call, change->bytes, mark, &number)
                      ? take_foreign(call, mark, number, change, VERSION_WRITE, error)
                      : write_own(call, path, change, error);

    overlay_clear(call, OVERLAY_ECHO, path);
    overlay_echo(call, path, change->bytes);
    return ok;
}

gboolean pages_write(const struct tree_call *call, const char *path,
                     const struct tree_change *change, GError **error)
{
    if (!remove_placeholder(call, path, error) ||
        !(change->append ? append(call, path, change->bytes, error)
                         : replace(call, path, change, error)))
        return FALSE;
    g_ptr_array_remove(call->folder->drops, find_drop(call, path));
    return TRUE;
}

gboolean pages_set_attributes(const struct tree_call *call, struct tree_attributes attributes,
                              GError **error)
{
    g_autoptr(DbMemory) memory = db_memory_get(call_db(call), call->folder->id, error);

    if (!memory)
        return FALSE;
    if (attributes.mode)
        memory->mode = S_IFREG | (attributes.mode & ~(guint32)S_IFMT);
    if (attributes.mtime != TREE_KEEP_MTIME)
        memory->mtime = attributes.mtime;
    memory->stale = TRUE;
    return db_memory_save(call_db(call), call->folder->id, memory, error) &&
           pages_refresh(call, FALSE, error);
}

/* A folder that is rebuilt from its own pages goes on under their mark. */
static gboolean note_adopted_mark(const struct tree_call *call, const char *mark, GError **error)
{
    g_autoptr(DbMemory) memory = db_memory_get(call_db(call), call->folder->id, error);

    if (memory && !memory->notes && !call->folder->adopted_mark)
        call->folder->adopted_mark = g_strdup(mark);
    return memory != NULL;
}

gboolean pages_import(const struct tree_call *call, const struct tree_import *change,
                      GError **error)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    struct tree_change write = {change->content, FALSE, {change->mode, change->mtime}};
    struct notes_edit edit = {change->base ? change->base : nothing, change->base != NULL,
                              change->mode ? change->content : nothing,
                              .page = index_page_number(change->path)};
    char mark[INDEX_MARK_LENGTH + 1];
    guint number;

    if (!change->mode)
        return apply(call, edit, FILES_KEEP, VERSION_DELETE, error);
    if (!remove_placeholder(call, change->path, error))
        return FALSE;
    if (is_foreign(call, change->content, mark, &number))
        return note_adopted_mark(call, mark, error) &&
               take_foreign(call, mark, number, &write, VERSION_ADOPT, error);
    return apply(call, edit, write.attributes, VERSION_ADOPT, error);
}

gboolean pages_finish_import(const struct tree_call *call, GError **error)
{
    g_autofree char *mark = g_steal_pointer(&call->folder->adopted_mark);
    g_autoptr(DbMemory) memory =
        mark ? db_memory_get(call_db(call), call->folder->id, error) : NULL;

    if (!memory)
        return !mark;
    text_replace(&memory->mark, g_steal_pointer(&mark));
    memory->stale = TRUE;
    return db_memory_save(call_db(call), call->folder->id, memory, error);
}
