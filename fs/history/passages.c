#include "fs/history/passages.h"

#include "store/base/bytes.h"
#include "store/text/lines.h"
#include "store/text/markdown.h"
#include "store/text/utf8.h"

enum {
    MAX_PASSAGE_SIZE = 1000,
    /* A passage of this size takes no further list item. */
    ENOUGH_ITEMS_SIZE = 400,
    /* A longer line is cut, at a space if there is one within the size of a long word. */
    MAX_LINE_SIZE = 8000,
    LONG_WORD_SIZE = 256,
    MAX_HEADING_CHARS = 200,
    SNIPPET_LINES = 3,
    SNIPPET_CHARS = 200,
    /* A long line is searched in windows of two strides, so a shorter word is whole in one. */
    SNIPPET_STRIDE = 80,
};

static void passage_clear(gpointer passage)
{
    g_free(((struct passage *)passage)->folded);
}

/* The line after the passage that starts on `first`, which is not blank. */
static guint passage_end(const struct markdown *markdown, guint first)
{
    gboolean has_body = !markdown_shape(markdown, first).heading;
    guint end = first + 1;

    for (guint i = end; i < markdown->lines->len; i++) {
        struct markdown_line shape = markdown_shape(markdown, i);
        gsize size = lines_range(markdown->lines, first, i).size;

        if (line_is_blank(*lines_at(markdown->lines, i)))
            continue;
        if (shape.heading || size + lines_at(markdown->lines, i)->size >= MAX_PASSAGE_SIZE)
            break;
        if (shape.flags & MARKDOWN_ITEM ? size >= ENOUGH_ITEMS_SIZE
                                        : has_body && (shape.flags & MARKDOWN_BLOCK))
            break;
        has_body |= !(shape.flags & MARKDOWN_SOLID);
        end = i + 1;
    }
    return end;
}

static char *folded_heading(const struct markdown *markdown, guint line)
{
    g_autofree char *words = markdown_heading_text(markdown, line);
    g_autofree char *abridged = text_abridge(words, MAX_HEADING_CHARS);

    return text_fold(abridged, -1);
}

/*
 * Takes a passage off the start of `*rest`, and returns the text that finds it. Where a word had to
 * be cut, that runs on into the next passage, so that the word is whole in one.
 */
static struct line take_piece(struct line *rest, struct passage *passage)
{
    struct line found = *rest;

    passage->size = rest->size;
    if (rest->size > MAX_LINE_SIZE) {
        const char *space =
            memrchr(rest->text + MAX_LINE_SIZE - LONG_WORD_SIZE, ' ', LONG_WORD_SIZE);

        found.size = space ? (gsize)(space - rest->text) + 1
                           : text_cut(rest->text, rest->size, MAX_LINE_SIZE);
        passage->size =
            space ? found.size : text_cut(rest->text, rest->size, MAX_LINE_SIZE - LONG_WORD_SIZE);
    }
    *rest = line_skip(*rest, passage->size);
    return found;
}

static char *fold_under(const char *heading, struct line text)
{
    g_autofree char *folded = text_fold(text.text, (gssize)text.size);

    return heading ? g_strconcat(heading, "\n", folded, NULL) : g_steal_pointer(&folded);
}

GArray *passages_split(GBytes *text)
{
    g_autoptr(Markdown) markdown = markdown_parse(text);
    GArray *passages = g_array_new(FALSE, FALSE, sizeof(struct passage));
    g_autofree char *heading = NULL;

    g_array_set_clear_func(passages, passage_clear);
    for (guint first = 0, end; first < markdown->lines->len; first = end) {
        gboolean is_heading = markdown_shape(markdown, first).heading > 0;

        end = first + 1;
        if (line_is_blank(*lines_at(markdown->lines, first)))
            continue;
        end = passage_end(markdown, first);
        for (struct line rest = lines_range(markdown->lines, first, end); rest.size > 0;) {
            struct passage passage = {.line = first + 1,
                                      .offset = (gsize)(rest.text - bytes_data(text, NULL))};
            struct line found = take_piece(&rest, &passage);

            passage.folded = fold_under(is_heading ? NULL : heading, found);
            g_array_append_val(passages, passage);
        }
        if (is_heading)
            text_replace(&heading, folded_heading(markdown, first));
    }
    return passages;
}

GStrv passages_parse_query(const char *query)
{
    /* Folding makes a plain space of the wide and the unbreakable ones. */
    g_autofree char *folded = text_fold(query, -1);
    g_auto(GStrv) parts = g_strsplit_set(folded, " \t\n\v\f\r", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    for (char **part = parts; *part; part++)
        if (**part && g_hash_table_add(seen, *part))
            g_strv_builder_add(words, *part);
    return g_strv_builder_end(words);
}

guint passages_count(const char *folded, const char *word)
{
    gsize size = strlen(word);
    gboolean needs_edges;
    guint count = 0;

    if (size == 0)
        return 0;
    needs_edges = size <= 2 && g_ascii_isalnum(word[0]) && g_ascii_isalnum(word[size - 1]);
    for (const char *at = folded; (at = strstr(at, word)); at += size)
        count += !needs_edges ||
                 !((at > folded && g_ascii_isalnum(at[-1])) || g_ascii_isalnum(at[size]));
    return count;
}

static guint count_words_present(struct line text, const char *const *words)
{
    g_autofree char *folded = text_fold(text.text, (gssize)text.size);
    guint count = 0;

    for (; *words; words++)
        count += passages_count(folded, *words) > 0;
    return count;
}

/* The start of the word at `offset`, or of the character where words are long or not spaced. */
static gsize word_start(struct line line, gsize offset)
{
    gsize from = offset - MIN(offset, SNIPPET_STRIDE / 4);
    const char *space = memrchr(line.text + from, ' ', offset - from);

    return space ? (gsize)(space - line.text) + 1 : text_cut(line.text, line.size, offset);
}

/* Where to show a long line from: a little before its first match. Folding moves the offsets. */
static gsize find_window(struct line line, const char *const *words)
{
    for (gsize at = 0; line.size > SNIPPET_CHARS && at < line.size; at += SNIPPET_STRIDE) {
        gsize start = word_start(line, at);
        gsize end = text_cut(line.text, line.size, at + 2 * (gsize)SNIPPET_STRIDE);

        if (count_words_present((struct line){line.text + start, end - start}, words) > 0)
            return start;
    }
    return 0;
}

static void append_shortened(GString *out, struct line line, const char *const *words)
{
    gsize start = find_window(line, words);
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
static GArray *choose_lines(GArray *lines, const char *const *words)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(struct candidate));

    for (guint i = 0; i < lines->len; i++) {
        struct candidate candidate = {i, count_words_present(*lines_at(lines, i), words)};

        if (!line_is_blank(*lines_at(lines, i)))
            g_array_append_val(chosen, candidate);
    }
    g_array_sort(chosen, best_first);
    g_array_set_size(chosen, MIN(chosen->len, SNIPPET_LINES));
    g_array_sort(chosen, in_text_order);
    return chosen;
}

char *passages_snippet(GBytes *passage, const char *const *words)
{
    g_autoptr(GArray) lines = lines_split(passage);
    g_autoptr(GArray) chosen = choose_lines(lines, words);
    GString *out = g_string_new(NULL);

    for (guint i = 0; i < chosen->len; i++)
        append_shortened(out, *lines_at(lines, g_array_index(chosen, struct candidate, i).line),
                         words);
    return g_string_free(out, FALSE);
}
