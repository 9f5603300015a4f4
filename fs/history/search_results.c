#include "fs/history/search_results.h"

#include "store/text/time_text.h"
#include "store/base/path.h"
#include "store/text/utf8.h"
#include "store/text/fence.h"

static void match_clear(gpointer data)
{
    struct match *match = data;

    g_free(match->path);
    g_free(match->snippet);
}

struct matches *matches_new(void)
{
    struct matches *matches = g_new0(struct matches, 1);

    matches->best = g_array_new(FALSE, FALSE, sizeof(struct match));
    g_array_set_clear_func(matches->best, match_clear);
    return matches;
}

void matches_free(struct matches *matches)
{
    g_array_unref(matches->best);
    g_free(matches);
}

char *match_date(const struct match *match)
{
    return time_text(match->mtime, TIME_FOR_DATES);
}

static void append_match(GString *out, const struct match *match, const char *home)
{
    g_autofree char *path = path_abbreviate(match->path, home);
    g_autofree char *shown = text_escape(path);
    g_autofree char *date = match_date(match);
    g_auto(GStrv) lines = g_strsplit(match->snippet, "\n", -1);

    g_string_append_printf(out, "\n%s:%u (%s)\n", shown, match->line, date);
    /* Indented, so that a file's text cannot pass for the line that names a file. */
    for (char **at = lines; *at; at++)
        g_string_append_printf(out, "    %s\n", *at);
}

GBytes *matches_render(const struct matches *matches, const char *query, const char *home)
{
    g_autofree char *shown = text_escape(query);
    GString *out = g_string_new(NULL);

    if (matches->best->len == 0)
        g_string_printf(out, "No matches for \"%s\".\n", shown);
    else
        g_string_printf(out, "%u of %u matches for %s\"%s\", best first.\n", matches->best->len,
                        matches->total, matches->partial ? "some of the words in " : "", shown);
    if (matches->behind)
        g_string_append(out, "The index is still being built; search again for the rest.\n");
    if (matches->cut)
        g_string_append(out, "There was no time to read all of the largest files; grep those.\n");
    for (guint i = 0; i < matches->best->len; i++)
        append_match(out, &g_array_index(matches->best, struct match, i), home);
    return fence_protect(g_string_free_to_bytes(out));
}
