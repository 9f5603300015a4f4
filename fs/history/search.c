/* A search as people and agents ask for it: where it looks, and what it shows. */
#include "fs/history/search.h"

#include "fs/caller/agent_notes.h"
#include "fs/core/project_folders.h"
#include "fs/handoffs/recipients.h"
#include "fs/history/search_guests.h"
#include "fs/history/search_rank.h"
#include "fs/history/search_remarks.h"
#include "fs/history/search_snippet.h"

#define MAX_SHOWN 20

/* Enough for every word of a question among thousands of notes. Other callers wait meanwhile. */
#define EFFORT 5000

struct scope {
    struct tree *tree;
    struct tree_call call; /* its folder is the one asked through, or NULL */
    gboolean all;
    GPtrArray *hidden;             /* folders, or NULL */
    struct recipients *recipients; /* once a handoff has matched */
};

static GPtrArray *choose_folders(const struct scope *scope)
{
    struct tree *tree = scope->tree;
    const struct checkout *checkout = scope->call.caller->checkout;
    g_autofree char *memory =
        checkout ? tree->host.memory_folder(checkout->main_root, FALSE, tree->host.data) : NULL;
    const struct tree_folder *global = tree_global_folder(tree);
    GPtrArray *chosen = g_ptr_array_new();

    for (guint i = 0; i < tree->folders->len; i++) {
        struct tree_folder *folder = tree->folders->pdata[i];

        if (scope->hidden && g_ptr_array_find(scope->hidden, folder, NULL))
            continue;
        if (scope->all || folder->kind != FOLDER_MEMORY || folder == scope->call.folder ||
            folder == global || g_strcmp0(folder->path, memory) == 0 ||
            (checkout && agent_notes_has_folder(checkout->root, folder->path)))
            g_ptr_array_add(chosen, folder);
    }
    return chosen;
}

/* The handoffs of all projects share a folder, so those are judged one by one. */
static gboolean admit(struct tree_folder *folder, const struct db_entry *entry, gpointer data,
                      gboolean *admitted, GError **error)
{
    struct scope *scope = data;
    struct tree_call call = {folder, scope->call.caller, scope->call.now};
    struct match match;

    if (scope->all || folder->kind == FOLDER_MEMORY)
        return TRUE;
    if (!scope->recipients)
        scope->recipients = recipients_new(&call);
    if (!recipients_judge(scope->recipients, entry, &match, error))
        return FALSE;
    *admitted = match.relation != RELATION_OTHER_PROJECT;
    return TRUE;
}

static gboolean has_every_word(const struct search_hit *hit, GPtrArray *terms)
{
    for (guint i = 0; i < terms->len; i++) {
        const struct search_term *term = terms->pdata[i];

        if (term->is_word && !search_term_is_in(term, hit->stems))
            return FALSE;
    }
    return TRUE;
}

static struct search_results *describe(const struct search_answer *answer)
{
    struct search_results *results = search_results_new();

    results->total = answer->total;
    results->has_more = answer->has_more;
    results->partial = TRUE;
    for (guint i = 0; i < answer->hits->len; i++) {
        const struct search_hit *hit = answer->hits->pdata[i];
        struct search_result result = {
            .path = hit->folder ? path_join(hit->folder->path, hit->entry->path)
                                : g_strdup(hit->entry->path),
            .line = hit->line,
            .mtime = hit->entry->mtime,
            .snippet = search_snippet(hit->text, answer->terms),
        };

        g_array_append_val(results->best, result);
        results->partial &= !has_every_word(hit, answer->terms->all);
    }
    return results;
}

/* Scores can be compared only within one index, so the guests are in it for the while. */
static struct search_answer *rank_with_guests(struct db *db, struct search_question question,
                                              GArray *guests, gboolean *has_all, GError **error)
{
    if (guests->len == 0)
        return search_rank(db, &question, error);
    if (!db_begin(db, DB_RELAXED, error))
        return NULL;

    g_autoptr(GPtrArray) entries = search_index_guests(db, guests, has_all, error);
    question.guests = entries;
    struct search_answer *answer = entries ? search_rank(db, &question, error) : NULL;
    db_end(db, FALSE, NULL);
    return answer;
}

static char *describe_place(const struct scope *scope)
{
    const struct tree_call *call = &scope->call;

    if (scope->all)
        return NULL;
    if (call->caller->checkout)
        return g_strdup(call->caller->checkout->name);
    return g_strdup(call->folder && call->folder->kind == FOLDER_MEMORY
                        ? "this memory folder"
                        : "no project, as this folder is in none");
}

static struct search_results *search(struct tree *tree, struct tree_call call, const char *words,
                                     gboolean all, GPtrArray *hidden, GError **error)
{
    struct scope scope = {tree, call, all || tree->settings.scope_all, hidden, NULL};
    g_autoptr(GPtrArray) folders = choose_folders(&scope);
    gboolean is_complete = search_freshen(tree, folders, call.now);
    struct search_question question = {
        .text = words,
        .mode = SEARCH_THOROUGH,
        .folders = folders,
        .wanted = MAX_SHOWN,
        .effort = EFFORT,
        .admit = admit,
        .data = &scope,
    };
    g_autoptr(GArray) guests = search_guests_list(tree, call.caller);
    gboolean has_all_guests = TRUE;
    g_autoptr(SearchAnswer) answer =
        rank_with_guests(tree->db, question, guests, &has_all_guests, error);
    struct search_results *results = answer ? describe(answer) : NULL;

    if (results) {
        results->behind = !is_complete;
        results->cut = !has_all_guests;
        results->place = describe_place(&scope);
    }
    g_clear_pointer(&scope.recipients, recipients_free);
    return results;
}

struct search_results *search_tree(struct tree *tree, struct tree_call call, const char *words,
                                   gboolean all, GPtrArray *hidden, GError **error)
{
    tree_register(tree, call.caller, call.now);
    return search(tree, call, words, all, hidden, error);
}

/* Borrowed. A caller's lookup, questions and open share one search, while the store stays the same.
 */
static struct search_results *search_once(const struct tree_call *call, const char *words,
                                          GError **error)
{
    GData **kept = &call->caller->kept;
    g_autoptr(GArray) guests = search_guests_list(call->folder->tree, call->caller);
    g_autofree char *subject =
        g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %u %s",
                        db_entry_changes(call_db(call)), call->folder->id, guests->len, words);
    struct search_results *results = g_datalist_get_data(kept, "search results");

    if (results && !results->behind &&
        g_str_equal(g_datalist_get_data(kept, "search subject"), subject))
        return results;
    results = search(call->folder->tree, *call, words, FALSE, NULL, error);
    g_datalist_set_data_full(kept, "search subject", g_steal_pointer(&subject), g_free);
    g_datalist_set_data_full(kept, "search results", results,
                             results ? (GDestroyNotify)search_results_free : NULL);
    return results;
}

gboolean search_ask(const struct tree_call *call, const char *path, struct repo_query *repo_query,
                    GError **error)
{
    const char *words = path_below(path, BATON "/search");

    if (!*words)
        return TRUE;

    const struct search_results *results = search_once(call, words, error);
    search_guests_ask(call->caller, repo_query);
    return results &&
           search_remarks_ask(call->folder->tree, call->caller, results, repo_query, error);
}

gboolean search_look(const struct tree_call *call, const char *path, const char *rest,
                     struct item *item, GError **error)
{
    struct search_results *results = search_once(call, rest, error);

    if (!results)
        return FALSE;
    search_remarks_add(results, call->caller->for_reading);
    item_generate(item, path, BATON_FILE_MODE,
                  search_results_render(results, rest, call->folder->tree->host.home), BATON_MTIME);
    return TRUE;
}
