#include "fs/history/search_results.h"

#include "store/base/path.h"
#include "store/text/fence.h"
#include "store/text/time_text.h"
#include "store/text/utf8.h"

/* A whole prompt is not worth repeating. */
#define MAX_QUERY_CHARS 255

static void match_clear(gpointer data)
{
    struct search_result *match = data;

    g_free(match->path);
    g_free(match->snippet);
    g_free(match->remark);
}

struct search_results *search_results_new(void)
{
    struct search_results *results = g_new0(struct search_results, 1);

    results->best = g_array_new(FALSE, FALSE, sizeof(struct search_result));
    g_array_set_clear_func(results->best, match_clear);
    return results;
}

void search_results_free(struct search_results *results)
{
    g_array_unref(results->best);
    g_free(results->place);
    g_free(results);
}

char *search_result_date(const struct search_result *match)
{
    return time_text(match->mtime, TIME_FOR_DATES);
}

static void append_match(GString *out, const struct search_result *match, const char *home)
{
    g_autofree char *path = path_abbreviate(match->path, home);
    g_autofree char *shown = text_escape(path);
    g_autofree char *date = search_result_date(match);
    g_auto(GStrv) lines = g_strsplit(match->snippet, "\n", -1);

    g_string_append_printf(out, "\n%s:%u (%s)\n", shown, match->line, date);
    /* Indented, so that a file's text cannot pass for the line that names a file. */
    for (char **at = lines; *at; at++)
        g_string_append_printf(out, "    %s\n", *at);
    if (match->remark)
        g_string_append_printf(out, "  In the repository, %s.\n", match->remark);
}

static void append_limits(GString *out, const char *place)
{
    g_autofree char *shown = place ? text_escape(place) : NULL;

    if (place)
        g_string_append_printf(
            out, "Looked in %s; `batonfs search --all` looks in every project.\n", shown);
    g_string_append(
        out, "Only Markdown files are searched, and no deleted ones; `batonfs log` names those.\n");
}

GBytes *search_results_render(const struct search_results *results, const char *query,
                              const char *home)
{
    g_autofree char *abridged = text_abridge(query, MAX_QUERY_CHARS);
    g_autofree char *shown = text_escape(abridged);
    GString *out = g_string_new(NULL);

    if (results->best->len == 0)
        g_string_printf(out, "No matches for \"%s\".\n", shown);
    else
        g_string_printf(out, "%u of %u%s matches for %s\"%s\", best first.\n", results->best->len,
                        results->total, results->has_more ? " or more" : "",
                        results->partial ? "some of the words in " : "", shown);
    if (results->best->len == 0 && results->has_more)
        g_string_append(
            out, "Only the newest files with words so common were searched; add a rarer one.\n");
    if (results->best->len == 0)
        append_limits(out, results->place);
    if (results->behind)
        g_string_append(out, "The index is still being built; search again for the rest.\n");
    if (results->cut)
        g_string_append(out, "Only a part of .claude/agent-memory was searched; grep the rest.\n");
    for (guint i = 0; i < results->best->len; i++)
        append_match(out, &g_array_index(results->best, struct search_result, i), home);
    return fence_protect(g_string_free_to_bytes(out));
}
