/* Pages from elsewhere: those found in the plain copy, and those of another folder. */
#include "fs/core/caller_view.h"
#include "fs/core/files.h"
#include "fs/memory/index.h"
#include "fs/memory/index_git.h"
#include "store/base/timers.h"

/* The pages of another folder's index that have been copied in so far. */
struct copied_pages {
    char mark[INDEX_MARK_LENGTH + 1];
    GPtrArray *pages;
};

static const struct caller_view_kind copying = {CALLER_VIEW_PER_SESSION};

static void copied_pages_free(gpointer data)
{
    struct copied_pages *copied = data;

    g_ptr_array_unref(copied->pages);
    g_free(copied);
}

gboolean index_is_foreign(const struct tree_call *call, GBytes *text, char *mark, guint *number)
{
    if (!index_identify(text, mark, number))
        return FALSE;

    g_autoptr(DbMemory) memory = db_memory_get(call_db(call), call->folder->id, NULL);
    return memory && !g_str_equal(mark, memory->mark);
}

gboolean index_take_foreign(const struct tree_call *call, const char *mark, guint number,
                            const struct tree_change *change, enum version_action action,
                            GError **error)
{
    const struct copied_pages *earlier = caller_view_get(call, &copying, "");
    g_autoptr(GPtrArray) none = index_pages_new();
    GPtrArray *before = earlier && g_str_equal(earlier->mark, mark) ? earlier->pages : none;
    g_autoptr(GPtrArray) after = index_pages_new();

    for (guint i = 0; i < before->len; i++) {
        const struct index_page *page = before->pdata[i];

        if (page->number != number)
            index_pages_add(after, page->number, page->text);
    }
    index_pages_add(after, number, change->bytes);

    g_auto(IndexState) state = {0};
    if (!index_state_load(call, &state, error))
        return FALSE;

    /* What was copied before may have been deleted since. */
    g_autoptr(GBytes) earlier_text = index_assemble(before);
    g_autoptr(GBytes) base = notes_common(state.notes, earlier_text);
    g_autoptr(GBytes) written = index_assemble(after);
    if (!index_apply_edit(call, (struct notes_edit){.base = base, .written = written},
                          change->attributes, action, error))
        return FALSE;

    struct copied_pages *copied = g_new(struct copied_pages, 1);
    g_strlcpy(copied->mark, mark, sizeof copied->mark);
    copied->pages = g_steal_pointer(&after);
    caller_view_set(call, &copying, "", INDEX_COPY_DURATION, copied, copied_pages_free);
    return TRUE;
}

/* A folder that is rebuilt from its own pages goes on under their `mark`, which may be "". */
static gboolean note_adoption(const struct tree_call *call, const char *mark, GError **error)
{
    g_autoptr(DbMemory) memory = db_memory_get(call_db(call), call->folder->id, error);

    if (memory && !memory->notes && !memory_state_of(call->folder)->is_adopting) {
        struct memory_state *state = memory_state_edit(call->folder);

        state->is_adopting = TRUE;
        g_strlcpy(state->adopted_mark, mark, sizeof state->adopted_mark);
    }
    return memory != NULL;
}

gboolean index_take_hidden(const struct tree_call *call, const struct tree_change *change,
                           GError **error)
{
    g_autoptr(DbEntry) entry = files_prepare(call, HIDDEN_NAME, error);
    g_auto(IndexState) state = {0};

    if (!entry || !index_state_load(call, &state, error))
        return FALSE;
    entry->role = ROLE_PAGE;
    return files_commit(call, entry, change, VERSION_ADOPT, error) &&
           index_save_notes(call, &state, notes_merge(state.notes, NULL, change->bytes, call->now),
                            FILES_KEEP, VERSION_ADOPT, error);
}

gboolean index_import(const struct tree_call *call, const struct tree_import *change,
                      GError **error)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    struct tree_change write = {change->content, FALSE, {change->mode, change->mtime}};
    struct notes_edit edit = {change->base ? change->base : nothing, change->base != NULL,
                              change->content, .page = index_page_number(change->path)};
    char mark[INDEX_MARK_LENGTH + 1];
    guint number;

    if (g_str_equal(change->path, HIDDEN_NAME))
        return change->mode ? index_take_hidden(call, &write, error) : index_outdate(call, error);
    if (!change->mode)
        return index_delete(call, change->path, edit.base, error);
    if (!index_remove_placeholder(call, change->path, error))
        return FALSE;
    if (index_is_foreign(call, change->content, mark, &number))
        return note_adoption(call, mark, error) &&
               index_take_foreign(call, mark, number, &write, VERSION_ADOPT, error);
    return note_adoption(call, "", error) &&
           index_apply_edit(call, edit, write.attributes, VERSION_ADOPT, error);
}

gboolean index_set_mark(const struct tree_call *call, const char *mark, GError **error)
{
    g_autoptr(DbMemory) memory = db_memory_get(call_db(call), call->folder->id, error);

    if (!memory)
        return FALSE;
    text_replace(&memory->mark, g_strdup(mark));
    return db_memory_save(call_db(call), call->folder->id, memory, error) &&
           index_outdate(call, error);
}

/* The index was taken in before the topics, which rank its lines. */
gboolean index_finish_import(const struct tree_call *call, GError **error)
{
    const char *mark = memory_state_of(call->folder)->adopted_mark;

    if (!memory_state_of(call->folder)->is_adopting)
        return TRUE;
    memory_state_edit(call->folder)->is_adopting = FALSE;
    return (!*mark || index_set_mark(call, mark, error)) &&
           db_memory_set_stale(call_db(call), call->folder->id, MEMORY_AFRESH, error) &&
           index_refresh(call, FALSE, error);
}
