/* Finds "words" in the caller's project, or in "all" the folders that it can see. */
#include "fs/control/request.h"
#include "fs/history/search.h"
#include "store/base/timers.h"

static json_t *describe_match(const struct search_result *match)
{
    g_autofree char *date = search_result_date(match);

    return json_pack("{s:o, s:I, s:s, s:s}", "path", wire_from_text(match->path), "line",
                     (json_int_t)match->line, "date", date, "text", match->snippet);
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

    g_autoptr(SearchResults) matches =
        search_tree(request->engine->context.tree, request->caller, words,
                    wire_get_flag(request->body, "all"), hidden, time_now(), error);
    if (!matches)
        return FALSE;

    g_autoptr(GBytes) text =
        search_results_render(matches, words, request->engine->context.paths->home);
    json_t *described = json_array();
    for (guint i = 0; i < matches->best->len; i++)
        json_array_append_new(
            described, describe_match(&g_array_index(matches->best, struct search_result, i)));
    json_object_set_new(request->reply, "_text", wire_from_bytes(text));
    json_object_set_new(request->reply, "matches", described);
    json_object_set_new(request->reply, "complete", json_boolean(!matches->behind));
    return TRUE;
}

const struct request_type search_request = {
    .command = "search",
    .effect = EFFECT_NONE,
    .patience_ms = QUESTION_PATIENCE_MS,
    .run = run,
};
