#include "fs/views/matches.h"

#include "fs/views/time_text.h"
#include "store/text/encoding.h"

void matches_add(struct matches *matches, const char *path, guint line, gint64 time,
                 const char *snippet)
{
    g_autofree char *shown = text_escape(path);
    g_autofree char *date = time_text(time, "%F");
    g_auto(GStrv) lines = g_strsplit(snippet, "\n", -1);

    if (!matches->body)
        matches->body = g_string_new(NULL);
    g_string_append_printf(matches->body, "\n%s:%u (%s)\n", shown, line, date);
    /* Indented, so that a file's text cannot pass for the line that names a file. */
    for (char **at = lines; *at; at++)
        g_string_append_printf(matches->body, "    %s\n", *at);
    matches->shown++;
}

GBytes *matches_render(const struct matches *matches)
{
    g_autofree char *query = text_escape(matches->query);
    GString *out = g_string_new(NULL);

    if (matches->shown == 0)
        g_string_printf(out, "No matches for \"%s\".\n", query);
    else
        g_string_printf(out, "%u of %u matches for %s\"%s\", best first.\n", matches->shown,
                        matches->total, matches->partial ? "some of the words in " : "", query);
    if (matches->behind)
        g_string_append(out, "The index is still being built; search again for the rest.\n");
    if (matches->body)
        g_string_append(out, matches->body->str);
    return g_string_free_to_bytes(out);
}

void matches_clear(struct matches *matches)
{
    if (matches->body)
        g_string_free(matches->body, TRUE);
    matches->body = NULL;
}
