#include "fs/history/search_snippet.h"

#include "store/text/lines.h"
#include "store/text/utf8.h"

enum {
    SNIPPET_LINES = 3,
    SNIPPET_CHARS = 200,
    /* A long line is searched in windows of two strides, so a shorter word is whole in one. */
    SNIPPET_STRIDE = 80,
};

/* The start of the word at `offset`, or of the character where words are long or not spaced. */
static gsize word_start(struct line line, gsize offset)
{
    gsize from = offset - MIN(offset, SNIPPET_STRIDE / 4);
    const char *space = memrchr(line.text + from, ' ', offset - from);

    return space ? (gsize)(space - line.text) + 1 : text_cut(line.text, line.size, offset);
}

/* Where to show a long line from: the first window with the most terms. */
static gsize find_window(struct line line, const struct search_terms *terms)
{
    gsize best = 0;
    guint most = 0;

    for (gsize at = 0; line.size > SNIPPET_CHARS && at < line.size; at += SNIPPET_STRIDE) {
        gsize start = word_start(line, at);
        gsize end = text_cut(line.text, line.size, at + 2 * (gsize)SNIPPET_STRIDE);
        guint count = search_terms_count(terms, line.text + start, end - start);

        if (count > most) {
            most = count;
            best = start;
        }
    }
    return best;
}

static void append_shortened(GString *out, struct line line, const struct search_terms *terms)
{
    gsize start = find_window(line, terms);
    g_autofree char *rest = g_utf8_make_valid(line.text + start, (gssize)(line.size - start));
    g_autofree char *shown = text_abridge(rest, SNIPPET_CHARS);

    g_string_append_printf(out, "%s%s%s", out->len > 0 ? "\n" : "", start > 0 ? "…" : "", shown);
}

struct candidate {
    guint line, matches;
};

static int best_first(gconstpointer one, gconstpointer other)
{
    const struct candidate *a = one, *b = other;

    return (a->matches < b->matches) - (a->matches > b->matches);
}

static int in_text_order(gconstpointer one, gconstpointer other)
{
    const struct candidate *a = one, *b = other;

    return (a->line > b->line) - (a->line < b->line);
}

/* The lines with the most words. The sort is stable, so of equal ones the first are taken. */
static GArray *choose_lines(GArray *lines, const struct search_terms *terms)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(struct candidate));

    for (guint i = 0; i < lines->len; i++) {
        const struct line *line = lines_at(lines, i);
        struct candidate candidate = {i, search_terms_count(terms, line->text, line->size)};

        if (!line_is_blank(*line))
            g_array_append_val(chosen, candidate);
    }
    g_array_sort(chosen, best_first);
    g_array_set_size(chosen, MIN(chosen->len, SNIPPET_LINES));
    g_array_sort(chosen, in_text_order);
    return chosen;
}

char *search_snippet(const char *passage, const struct search_terms *terms)
{
    g_autoptr(GBytes) text = g_bytes_new_static(passage, strlen(passage));
    g_autoptr(GArray) lines = lines_split(text);
    g_autoptr(GArray) chosen = choose_lines(lines, terms);
    GString *out = g_string_new(NULL);

    for (guint i = 0; i < chosen->len; i++)
        append_shortened(out, *lines_at(lines, g_array_index(chosen, struct candidate, i).line),
                         terms);
    return g_string_free(out, FALSE);
}
