/*
 * The excerpts are found before the repository is asked, since they say what to ask it, and are
 * checked against what is given only after, when no other hook of the session can come between.
 */
#include "fs/recall/recall.h"

#include "fs/core/project_folders.h"
#include "fs/history/gone_files.h"
#include "fs/recall/find.h"
#include "fs/recall/given.h"
#include "fs/recall/sources.h"

#define KEPT "recall"

struct recollection {
    struct named_file file; /* all NULL for a prompt */
    GPtrArray *excerpts;    /* best first */
    GBytes *front_page;     /* its sketch, if there are excerpts */
};

static void recollection_free(struct recollection *found)
{
    named_file_clear(&found->file);
    g_clear_pointer(&found->excerpts, g_ptr_array_unref);
    g_bytes_unref(found->front_page);
    g_free(found);
}

typedef struct recollection Recollection;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recollection, recollection_free)

static struct db_conversation conversation_of(const struct tree_call *call,
                                              const struct hook_event *event)
{
    return (struct db_conversation){call->caller->session_id, event->subagent};
}

/* Sketching a full front page is a fifth of a recall's work, so the last sketch is kept. */
#define LAST_PAGE "recall's last front page"
#define LAST_SKETCH "recall's last sketch"

/* It counts as given even if no read of it was seen, as when the server started later. */
static GBytes *sketch_front_page(const struct tree_call *call, GError **error)
{
    gint64 mtime;
    g_autoptr(GBytes) page = project_read(call, INDEX_NAME, &mtime, error);
    GData **caches = &call->folder->tree->caches;
    GBytes *last = g_datalist_get_data(caches, LAST_PAGE);

    if (!page)
        return NULL;
    if (!last || !g_bytes_equal(last, page)) {
        g_datalist_set_data_full(caches, LAST_PAGE, g_bytes_ref(page),
                                 (GDestroyNotify)g_bytes_unref);
        g_datalist_set_data_full(caches, LAST_SKETCH, given_sketch(page),
                                 (GDestroyNotify)g_bytes_unref);
    }
    return g_bytes_ref(g_datalist_get_data(caches, LAST_SKETCH));
}

/* A topic's description goes before its text, unless the front page or the text has it. */
static gboolean add_description(const struct tree_call *call, const struct hook_event *event,
                                const struct recollection *found, struct excerpt *excerpt,
                                GError **error)
{
    g_autofree char *description = g_steal_pointer(&excerpt->description);
    gboolean is_given = TRUE;

    if (description && !strstr(excerpt->text, description) &&
        !given_has(call_db(call), conversation_of(call, event), found->front_page, description,
                   &is_given, error))
        return FALSE;
    if (!is_given) {
        excerpt->focus += excerpt->focus ? strlen(description) + 1 : 0;
        text_replace(&excerpt->text, g_strconcat(description, "\n", excerpt->text, NULL));
    }
    return TRUE;
}

static gboolean is_given(const struct tree_call *call, const struct hook_event *event,
                         const struct recollection *found, struct excerpt *excerpt, gboolean *given,
                         GError **error)
{
    return add_description(call, event, found, excerpt, error) &&
           given_has(call_db(call), conversation_of(call, event), found->front_page, excerpt->text,
                     given, error);
}

static gboolean drop_given(const struct tree_call *call, const struct hook_event *event,
                           struct recollection *found, GError **error)
{
    if (found->excerpts->len > 0 && !(found->front_page = sketch_front_page(call, error)))
        return FALSE;
    for (guint i = found->excerpts->len; i-- > 0;) {
        gboolean given;

        if (!is_given(call, event, found, found->excerpts->pdata[i], &given, error))
            return FALSE;
        if (given)
            g_ptr_array_remove_index(found->excerpts, i);
    }
    return TRUE;
}

/* What is found for the event, which is looked for only once. Borrowed. */
static struct recollection *recollect(const struct tree_call *call, const struct hook_event *event,
                                      GError **error)
{
    const struct checkout *checkout = call->caller->checkout;
    struct recollection *kept = g_datalist_get_data(&call->caller->kept, KEPT);

    if (kept)
        return kept;

    g_autoptr(Recollection) found = g_new0(struct recollection, 1);
    sources_freshen(call);
    if (event->kind == HOOK_PROMPT) {
        found->excerpts = find_for_prompt(call, event->text, error);
    } else {
        named_file_init(&found->file, event->path, checkout ? checkout->root : NULL,
                        checkout ? checkout->main_root : NULL, call->folder->tree->host.home);
        found->excerpts = find_for_file(call, &found->file, error);
    }
    if (!found->excerpts || !drop_given(call, event, found, error))
        return NULL;
    g_datalist_set_data_full(&call->caller->kept, KEPT, found, (GDestroyNotify)recollection_free);
    return g_steal_pointer(&found);
}

/* Not on one of our own files: every line of an index names a topic, and is no note about it. */
static gboolean recalls_on(const struct tree_call *call, const struct hook_event *event)
{
    gboolean is_on_file = event->kind == HOOK_READ || event->kind == HOOK_EDIT;

    return !call_settings(call)->recall_off &&
           (event->kind == HOOK_PROMPT ||
            (is_on_file && *event->path == '/' && !tree_has_path(call->folder->tree, event->path)));
}

/* Negative, as no other feature's is: theirs are the ids of entries. */
static gint64 question_key(guint index)
{
    return -1 - (gint64)index;
}

/* A note for all projects names the files of any. The rest of a topic may tell of the rename. */
static gboolean ask_about_files(const struct tree_call *call, const struct excerpt *excerpt,
                                gint64 key, struct repo_query *query, GError **error)
{
    if (excerpt->folder && excerpt->folder == tree_global_folder(call->folder->tree))
        return TRUE;

    g_autoptr(GBytes) text = bytes_from_text(excerpt->text);
    g_autoptr(GBytes) note =
        excerpt->content
            ? db_content_get_start(call_db(call), excerpt->content, GONE_FILES_MAX_BYTES, error)
            : g_bytes_ref(text);
    if (note)
        gone_files_ask(query, key, text, note);
    return note != NULL;
}

static gboolean ask(const struct tree_call *call, const struct hook_event *event,
                    struct repo_query *query, GError **error)
{
    if (!recalls_on(call, event))
        return TRUE;

    const struct recollection *found = recollect(call, event, error);
    for (guint i = 0; found && i < found->excerpts->len; i++) {
        const struct excerpt *excerpt = found->excerpts->pdata[i];

        if (excerpt->short_name)
            text_replace(&query->last_name, g_strdup(path_name(event->path)));
        if (!ask_about_files(call, excerpt, question_key(i), query, error))
            return FALSE;
    }
    return found != NULL;
}

/* Only git can tell of other files by that name. If it is there and does not, that is doubt. */
static gboolean names_the_file(const struct caller *caller, const struct recollection *found,
                               const struct excerpt *excerpt)
{
    const GPtrArray *namesakes = repo_query_namesakes(caller->for_reading);

    return !excerpt->short_name || !caller->checkout->is_git ||
           (namesakes && named_file_is_meant(&found->file, excerpt->short_name, namesakes));
}

/* Two notes may say the same. */
static gboolean repeats_any(GPtrArray *chosen, const struct excerpt *excerpt)
{
    for (guint i = 0; i < chosen->len; i++)
        if (strstr(((struct excerpt *)chosen->pdata[i])->text, excerpt->text))
            return TRUE;
    return FALSE;
}

/* Adds borrowed excerpts to `chosen`. */
static gboolean choose(const struct tree_call *call, const struct hook_event *event,
                       const struct recollection *found, GPtrArray *chosen, GError **error)
{
    for (guint i = 0; i < found->excerpts->len && chosen->len < RECALL_MAX_EXCERPTS; i++) {
        struct excerpt *excerpt = found->excerpts->pdata[i];
        gboolean given;

        if (!is_given(call, event, found, excerpt, &given, error))
            return FALSE;
        if (given || !names_the_file(call->caller, found, excerpt) || repeats_any(chosen, excerpt))
            continue;
        if (!sources_find_time(call, excerpt, error))
            return FALSE;
        excerpt->remark = gone_files_remark(call->caller->for_reading, question_key(i));
        g_ptr_array_add(chosen, excerpt);
    }
    return TRUE;
}

static gboolean note(const struct tree_call *call, const struct hook_event *event,
                     const GString *text, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text->str, text->len);
    struct db *db = call_db(call);

    return text->len == 0 ||
           (db_begin(db, DB_RELAXED, error) &&
            db_end(db, given_note(db, conversation_of(call, event), bytes, NULL, error), error));
}

/* An excerpt that was cut counts as given whole, or it would come back with every prompt. */
static gboolean give(const struct tree_call *call, const struct hook_event *event, GString *reply,
                     GError **error)
{
    const struct recollection *found = recollect(call, event, error);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autoptr(GString) given = g_string_new(NULL);

    if (!found || !choose(call, event, found, chosen, error))
        return FALSE;

    const char *file = found->file.inside ? found->file.inside : event->path;
    g_autofree char *text =
        excerpts_render(chosen, event->kind == HOOK_PROMPT ? NULL : file, call->now);
    for (guint i = 0; i < chosen->len; i++)
        g_string_append_printf(given, "%s\n", ((struct excerpt *)chosen->pdata[i])->text);
    if (!note(call, event, given, error))
        return FALSE;
    g_string_append(reply, text);
    return TRUE;
}

/* A client may tell of a compaction before it, after it or both. */
static gboolean begins_anew(enum hook_kind kind)
{
    return kind == HOOK_START || kind == HOOK_SUMMARY || kind == HOOK_COMPACTED ||
           kind == HOOK_BEFORE_COMPACTION;
}

static gboolean answer(const struct tree_call *call, const struct hook_event *event,
                       struct hook_reply *reply, GError **error)
{
    struct db *db = call_db(call);

    if (begins_anew(event->kind) &&
        !(db_begin(db, DB_RELAXED, error) &&
          db_end(db, db_given_clear(db, conversation_of(call, event), error), error)))
        return FALSE;
    return call_settings(call)->recall_off ||
           (note(call, event, reply->for_model, error) &&
            (!recalls_on(call, event) || give(call, event, reply->for_model, error)));
}

const struct feature recall_feature = {
    .text_read = given_note_read,
    .text_written = given_note_write,
    .hook_ask = ask,
    .hook_answer = answer,
    .sweep = given_prune,
};
