/* Finds "words" in the caller's project and the folder at "path", or in "all" that it can see. */
#include "fs/control/project_roots.h"
#include "fs/history/search.h"
#include "fs/history/search_guests.h"
#include "fs/history/search_remarks.h"
#include "store/base/timers.h"

/* Results that wait for the repository's answers. */
struct found {
    struct request *request;
    char *words;
    struct search_results *matches;
    struct repo_query *repo_query; /* or NULL */
};

static json_t *describe_match(const struct search_result *match)
{
    g_autofree char *date = search_result_date(match);

    return json_pack("{s:o, s:I, s:s, s:s, s:o}", "path", wire_from_text(match->path), "line",
                     (json_int_t)match->line, "date", date, "text", match->snippet, "gone",
                     wire_from_text(match->remark));
}

static void reply(gpointer data)
{
    g_autofree struct found *found = data;
    g_autofree char *words = found->words;
    g_autoptr(SearchResults) matches = found->matches;
    struct request *request = found->request;

    search_remarks_add(matches, found->repo_query);
    repo_query_unref(found->repo_query);

    g_autoptr(GBytes) text =
        search_results_render(matches, words, request->engine->context.paths->home);
    json_t *described = json_array();
    for (guint i = 0; i < matches->best->len; i++)
        json_array_append_new(
            described, describe_match(&g_array_index(matches->best, struct search_result, i)));
    json_object_set_new(request->reply, "_text", wire_from_bytes(text));
    json_object_set_new(request->reply, "matches", described);
    json_object_set_new(request->reply, "complete", json_boolean(!matches->behind));
    request_resume(request, NULL);
}

/* NULL if there is nothing to ask. */
static struct repo_query *compose_query(const struct request *request,
                                        const struct search_results *matches)
{
    const struct caller *caller = request->caller;
    g_autoptr(RepoQuery) query = caller->checkout ? repo_query_new(caller->checkout, "") : NULL;

    if (query)
        search_remarks_ask(request->engine->context.tree, caller, matches, query, NULL);
    return query && !repo_query_is_empty(query) ? g_steal_pointer(&query) : NULL;
}

static void resume(gpointer request)
{
    request_resume(request, NULL);
}

/* Has the index catch up, and the memory read that subagents keep inside the projects. */
static gboolean prepare(struct request *request, G_GNUC_UNUSED GError **error)
{
    struct tree *tree = request->engine->context.tree;
    g_autoptr(GPtrArray) roots = project_roots_list(request, wire_get_flag(request->body, "all") ||
                                                                 tree->settings.scope_all);

    for (guint i = 0; i < roots->len; i++) {
        g_autoptr(Checkout) checkout = checkout_of_path(roots->pdata[i]);
        g_autoptr(RepoQuery) query = repo_query_new(checkout, "");

        search_guests_ask(request->caller, query);
        request_wait(request);
        tree->host.query_repo(query, resume, request, tree->host.data);
    }
    request_wait(request);
    tree_catch_up(tree, search_catch_up, resume, request);
    return TRUE;
}

static gboolean run(struct request *request, GError **error)
{
    g_autofree char *given = wire_get_string(request->body, "words");
    const char *words = given ? given : "";
    g_autoptr(GPtrArray) hidden = g_ptr_array_new();

    for (guint i = 0; i < request->engine->folders->len; i++) {
        struct served_folder *folder = request->engine->folders->pdata[i];

        if (!request_can_see(request, folder->path))
            g_ptr_array_add(hidden, folder->tree);
    }

    g_autofree char *inside = NULL;
    const struct served_folder *here = request_find_path(request, &inside, NULL);
    struct tree_call call = {here ? here->tree : NULL, request->caller, time_now()};
    struct search_results *matches =
        search_tree(request->engine->context.tree, call, words, wire_get_flag(request->body, "all"),
                    hidden, error);
    if (!matches)
        return FALSE;

    struct found found = {request, g_strdup(words), matches, compose_query(request, matches)};
    struct tree_host *host = &request->engine->context.tree->host;

    request_wait(request);
    if (found.repo_query)
        host->query_repo(found.repo_query, reply, g_memdup2(&found, sizeof found), host->data);
    else
        reply(g_memdup2(&found, sizeof found));
    return TRUE;
}

const struct request_type search_request = {
    .command = "search",
    .effect = EFFECT_NONE,
    .patience_ms = PATIENCE_WANTED_MS,
    .prepare = prepare,
    .run = run,
};
