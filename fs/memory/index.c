#include "fs/memory/index.h"

#include "fs/core/files.h"
#include "fs/core/sessions.h"
#include "fs/memory/index_git.h"
#include "fs/memory/topic_cache.h"
#include "fs/memory/topics.h"
#include "store/base/timers.h"

#define DEFERRED_LINE_POLL (2 * SECOND)

/* An index_source, and what it points into. */
struct gathered {
    const struct tree_call *call;
    gboolean final;
    struct index_state state;
    struct index_source source;
    GError *error; /* from is_deleted() */
};

gboolean index_state_load(const struct tree_call *call, struct index_state *state, GError **error)
{
    state->memory = db_memory_get(call_db(call), call->folder->id, error);

    g_autoptr(GBytes) text =
        state->memory ? db_content_get(call_db(call), state->memory->notes, error) : NULL;
    if (text)
        state->notes = notes_new(text, state->memory->times, state->memory->mtime);
    return text != NULL;
}

void index_state_clear(struct index_state *state)
{
    g_clear_pointer(&state->memory, db_memory_free);
    g_clear_pointer(&state->notes, notes_free);
}

gboolean index_attach(const struct tree_call *call, GError **error)
{
    g_autoptr(DbMemory) memory = db_memory_get(call_db(call), call->folder->id, error);

    call->folder->state = g_new0(struct memory_state, 1);
    memory_state_of(call->folder)->removals = index_copy_removals(NULL);
    if (!memory)
        return FALSE;
    if (memory->mode)
        return topics_renew_summaries(call, error) &&
               db_memory_set_stale(call_db(call), call->folder->id, MEMORY_STALE, error);
    memory->mode = S_IFREG | 0644;
    memory->mark = g_strdup_printf("%0*x", INDEX_MARK_LENGTH, g_random_int());
    return db_memory_save(call_db(call), call->folder->id, memory, error);
}

gboolean index_save_notes(const struct tree_call *call, struct index_state *state,
                          struct notes *notes, struct tree_attributes attributes,
                          enum version_action action, GError **error)
{
    struct db_memory *memory = state->memory;
    gboolean gone = action == VERSION_DELETE && bytes_are_blank(notes->text);
    struct db_entry version = {.folder = call->folder->id, .path = INDEX_NAME};

    notes_free(state->notes);
    state->notes = notes;
    if (g_bytes_get_size(notes->text) > LIMIT_FILE_BYTES)
        return failure_on(error, EFBIG, INDEX_NAME);
    version.content = gone ? 0 : db_content_put(call_db(call), notes->text, memory->notes, error);
    if (!gone && !version.content)
        return FALSE;
    version.mode = memory->mode = attributes.mode ? attributes.mode : memory->mode;
    if (version.content != memory->notes) {
        gint64 mtime = attributes.mtime == TREE_KEEP_MTIME ? call->now : attributes.mtime;

        /* A deletion's version describes what was deleted. */
        version.mtime = action == VERSION_DELETE ? memory->mtime : mtime;
        memory->mtime = mtime;
        memory->notes = version.content;
        g_array_unref(memory->times);
        memory->times = g_array_ref(notes->times);
        if (!files_record(call, &version, action, error))
            return FALSE;
    }
    tree_wake(call->folder->tree, call->now + SECOND / 50);
    return db_memory_save(call_db(call), call->folder->id, memory, error) &&
           index_outdate(call, error);
}

static void gathered_clear(struct gathered *g)
{
    index_state_clear(&g->state);
    g_clear_error(&g->error);
    bytes_replace(&g->source.hidden, NULL);
    g_clear_pointer(&g->source.taken, g_hash_table_unref);
    g_clear_pointer(&g->source.notices, g_ptr_array_unref);
}

typedef struct gathered Gathered;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gathered, gathered_clear)

static gboolean find_taken_numbers(const struct tree_call *call, GHashTable *taken, GError **error)
{
    g_autoptr(GPtrArray) entries =
        db_entry_starting(call_db(call), call->folder->id, "MEMORY-", error);

    for (guint i = 0; entries && i < entries->len; i++) {
        const struct db_entry *entry = entries->pdata[i];

        if (entry->role != ROLE_PAGE && index_page_number(entry->path))
            g_hash_table_add(taken, GUINT_TO_POINTER(index_page_number(entry->path)));
    }
    return entries != NULL;
}

static gboolean deferral_is_over(const struct tree_call *call, struct deferred_line hold)
{
    g_autoptr(DbSession) session = NULL;

    return !time_is_within(call->now, hold.since, DEFERRED_LINE_DURATION) ||
           (db_session_get(call_db(call), hold.session, &session, NULL) &&
            (!session || session->kind != SESSION_AGENT ||
             sessions_session_ended(call->folder->tree, session)));
}

/* Whether an agent that has just removed the topic is still at work. */
static gboolean keeps_line(const struct tree_call *call, const struct db_version *last)
{
    struct deferred_line hold = {last->session, last->time};

    if (last->action != VERSION_DELETE || deferral_is_over(call, hold))
        return FALSE;
    memory_state_edit(call->folder)->kept_line = hold;
    tree_wake(call->folder->tree, call->now + DEFERRED_LINE_POLL);
    return TRUE;
}

static gboolean is_deleted(const char *path, gpointer data)
{
    struct gathered *g = data;
    const struct tree_call *call = g->call;
    g_autoptr(DbEntry) entry = NULL;
    g_autoptr(DbVersion) last = NULL;

    return !g->error && topics_is_name(path) && !index_page_number(path) &&
           files_find(call, path, &entry, &g->error) && !entry &&
           db_version_before(call_db(call), call->folder->id, path, G_MAXINT64, &last, &g->error) &&
           last && (g->final || !keeps_line(call, last));
}

static gboolean gather(struct gathered *g, GError **error)
{
    const struct tree_call *call = g->call;
    const struct tree_settings *settings = call_settings(call);

    if (!index_state_load(call, &g->state, error))
        return FALSE;

    const struct db_memory *memory = g->state.memory;
    g->source = (struct index_source){
        .notes = g->state.notes,
        .taken = g_hash_table_new(NULL, NULL),
        .notices = g_ptr_array_new_with_free_func(g_free),
        .mark = memory->mark,
        .max_lines = settings->index_lines,
        .max_chars = settings->index_chars,
        .is_deleted = is_deleted,
        .data = g,
        .hidden = index_stored_text(call, HIDDEN_NAME, error),
    };
    if (memory->notice && memory->notice_time > call_stale_before(call))
        g_ptr_array_add(g->source.notices, g_strdup(memory->notice));
    return g->source.hidden && topic_cache_fill(call, &g->source, error) &&
           find_taken_numbers(call, g->source.taken, error);
}

/* After a layout: whether it could find out all that it asked. */
static gboolean gathered_check(struct gathered *g, GError **error)
{
    if (!g->error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&g->error));
    return FALSE;
}

static gboolean store_page(const struct tree_call *call, const char *name, GBytes *text,
                           const struct db_memory *memory, GError **error)
{
    g_autoptr(DbEntry) entry = files_prepare(call, name, error);
    g_autoptr(GBytes) old = entry ? files_read(call, entry, error) : NULL;
    struct tree_change change = {text, FALSE, {memory->mode, memory->mtime}};

    if (!old)
        return FALSE;
    if (entry->id && entry->mode == memory->mode && entry->mtime == memory->mtime &&
        g_bytes_equal(old, text))
        return TRUE;
    entry->role = ROLE_PAGE;
    return files_commit(call, entry, &change, VERSION_WRITE, error);
}

/* An index with nothing in it exists only if someone has written it so. */
static GPtrArray *render(struct gathered *g, GString *hidden, GError **error)
{
    g_autoptr(GPtrArray) pages = index_render(&g->source, hidden);

    if (bytes_are_blank(((struct index_page *)pages->pdata[0])->text) &&
        !(g->state.memory->notes && bytes_are_blank(g->state.notes->text)))
        g_ptr_array_set_size(pages, 0);
    return gathered_check(g, error) ? g_steal_pointer(&pages) : NULL;
}

static gboolean store_pages(const struct tree_call *call, GPtrArray *pages, GString *hidden,
                            const struct db_memory *memory, GError **error)
{
    g_autoptr(GPtrArray) old =
        db_entry_newest_first(call_db(call), call->folder->id, ROLE_PAGE, error);
    g_autoptr(GBytes) hidden_text = g_bytes_new(hidden->str, hidden->len);

    for (guint i = 0; old && i < old->len; i++) {
        const struct db_entry *entry = old->pdata[i];
        guint number = index_page_number(entry->path);
        gboolean stays = number ? index_pages_find(pages, number) != NULL : hidden->len > 0;

        if (!stays && !files_delete(call, entry, error))
            return FALSE;
    }
    for (guint i = 0; old && i < pages->len; i++) {
        const struct index_page *page = pages->pdata[i];
        g_autofree char *name = index_page_name(page->number);

        if (!store_page(call, name, page->text, memory, error))
            return FALSE;
    }
    return old && (hidden->len == 0 || store_page(call, HIDDEN_NAME, hidden_text, memory, error));
}

static void set_laid_out(struct tree_folder *folder, GPtrArray *pages, gint64 mtime)
{
    struct memory_state *state = memory_state_edit(folder);

    g_clear_pointer(&state->laid_out, g_ptr_array_unref);
    state->laid_out = pages ? g_ptr_array_ref(pages) : NULL;
    state->generation = -++folder->tree->serial;
    state->mtime = mtime;
}

struct occasion {
    gboolean final;
    guint edited;
    const struct notes *notes; /* as that edit left them, or NULL */
    gboolean adds_entry;
};

/*
 * Reads begin to count here, when the index is being written anyway. So a read never changes it,
 * and the same store always gives the same pages. An edit moves no line unless there were reads.
 */
static gboolean rerank(const struct tree_call *call, struct occasion occasion,
                       struct db_memory_status status, gboolean *reranks, GError **error)
{
    if (status.git == MEMORY_GIT_HOLDS || (status.stale < MEMORY_RERANK && !occasion.adds_entry))
        return TRUE;

    g_autoptr(GPtrArray) read = db_topic_rank_reads(call_db(call), call->folder->id, error);
    for (guint i = 0; read && i < read->len; i++)
        topic_cache_note_change(call, ((const struct db_topic *)read->pdata[i])->entry);
    *reranks = read && (read->len > 0 || status.stale >= MEMORY_RERANK);
    return read != NULL;
}

static gboolean regenerate(const struct tree_call *call, struct occasion occasion, GError **error)
{
    g_auto(Gathered) g = {.call = call, .final = occasion.final};
    g_autoptr(GString) hidden = g_string_new(NULL);
    struct db_memory_status status;
    gboolean reranks = FALSE;

    memory_state_edit(call->folder)->kept_line = (struct deferred_line){0};
    if (!db_memory_status(call_db(call), call->folder->id, &status, error) ||
        !rerank(call, occasion, status, &reranks, error) || !gather(&g, error))
        return FALSE;

    gboolean is_gits = status.git == MEMORY_GIT_HOLDS;
    g_autoptr(GPtrArray) previous =
        (is_gits ? index_load_stored_pages : index_load_pages)(call, error);
    g.source.previous = status.stale == MEMORY_AFRESH ? NULL : previous;
    g.source.reranks = reranks;
    g.source.edited = occasion.edited;
    if (occasion.notes)
        g.source.notes = occasion.notes;

    g_autoptr(GPtrArray) pages = previous ? render(&g, hidden, error) : NULL;
    struct db_memory *memory = g.state.memory;
    if (!pages)
        return FALSE;
    if (!memory->mtime && !memory->notes && pages->len > 0) {
        memory->mtime = call->now;
        if (!db_memory_save(call_db(call), call->folder->id, memory, error))
            return FALSE;
    }
    set_laid_out(call->folder, is_gits ? pages : NULL, memory->mtime);
    return (is_gits || store_pages(call, pages, hidden, memory, error)) &&
           db_memory_set_stale(call_db(call), call->folder->id, MEMORY_FRESH, error);
}

gboolean index_lay_out_edit(const struct tree_call *call, guint page, const struct notes *notes,
                            gboolean adds_entry, GError **error)
{
    struct tree_call own = tree_own_call(call->folder, call->now);

    return regenerate(
        &own, (struct occasion){.edited = page, .notes = notes, .adds_entry = adds_entry}, error);
}

/* Returns the held topics that are due. */
static GPtrArray *find_due(const struct tree_call *call, gboolean final, GError **error)
{
    GPtrArray *held = db_topic_list_held(call_db(call), call->folder->id, error);

    for (guint i = held && !final ? held->len : 0; i > 0; i--) {
        const struct db_topic *topic = held->pdata[i - 1];

        if (deferral_is_over(call, (struct deferred_line){topic->held_by, topic->since}))
            continue;
        g_ptr_array_remove_index_fast(held, i - 1);
        tree_wake(call->folder->tree, call->now + DEFERRED_LINE_POLL);
    }
    return held;
}

/* A topic that its agent has not linked to gets its line now, which is a write of the index. */
static gboolean release(const struct tree_call *call, GPtrArray *topics, GError **error)
{
    g_auto(IndexState) state = {0};

    if (topics->len > 0 && !index_state_load(call, &state, error))
        return FALSE;
    for (guint i = 0; i < topics->len; i++) {
        const struct db_topic *topic = topics->pdata[i];
        gsize size;
        const char *notes = bytes_data(state.notes->text, &size);

        topic_cache_note_change(call, topic->entry);
        if (!db_topic_release(call_db(call), topic->entry, error) ||
            (!memmem(notes, size, topic->path, strlen(topic->path)) &&
             !db_memory_set_stale(call_db(call), call->folder->id, MEMORY_RERANK, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean kept_line_is_over(const struct tree_call *call, gboolean final)
{
    if (!memory_state_of(call->folder)->kept_line.session)
        return FALSE;
    tree_wake(call->folder->tree, call->now + DEFERRED_LINE_POLL);
    return final || deferral_is_over(call, memory_state_of(call->folder)->kept_line);
}

gboolean index_refresh(const struct tree_call *call, gboolean final, GError **error)
{
    struct tree_call own = tree_own_call(call->folder, call->now);
    g_autoptr(GPtrArray) due = find_due(call, final, error);
    struct db *db = call_db(call);
    struct db_memory_status status;

    if (!due || !db_memory_status(db, call->folder->id, &status, error))
        return FALSE;
    if (!status.stale && due->len == 0 && !kept_line_is_over(call, final))
        return TRUE;
    return db_begin(db, DB_RELAXED, error) &&
           db_end(db,
                  release(call, due, error) &&
                      regenerate(&own, (struct occasion){.final = final}, error),
                  error);
}

GBytes *index_whole_text(struct tree_folder *folder, GError **error)
{
    struct tree_call call = tree_own_call(folder, time_now());
    g_auto(Gathered) g = {.call = &call, .final = TRUE};

    if (folder->kind != FOLDER_MEMORY)
        return g_bytes_new(NULL, 0);
    if (!index_apply_removals(folder, TRUE, call.now, error) || !gather(&g, error))
        return NULL;

    g_autoptr(GBytes) whole = index_render_whole(&g.source);
    return gathered_check(&g, error) ? g_steal_pointer(&whole) : NULL;
}

GPtrArray *index_digest(struct tree_folder *folder, gint64 now, gsize bytes, guint *left_out,
                        GError **error)
{
    struct tree_call call = tree_own_call(folder, now);
    g_auto(Gathered) g = {.call = &call, .final = TRUE};
    g_autoptr(GPtrArray) digest =
        gather(&g, error) ? index_render_digest(&g.source, folder->path, bytes, left_out) : NULL;

    return digest && gathered_check(&g, error) ? g_steal_pointer(&digest) : NULL;
}
