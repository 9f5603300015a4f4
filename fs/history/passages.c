#include "fs/history/passages.h"

#include "fs/history/search_words.h"
#include "store/base/bytes.h"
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
};

gsize passages_part_size(struct line text)
{
    static const char *const ends[] = {"\n\n", "\n\r\n", "\n", " "};
    const gsize half = PASSAGES_PART_SIZE / 2;

    if (text.size <= PASSAGES_PART_SIZE)
        return text.size;
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
        const char *end = g_strrstr_len(text.text + half, (gssize)half, ends[i]);

        if (end)
            return (gsize)(end - text.text) + strlen(ends[i]);
    }
    return text_cut(text.text, text.size, PASSAGES_PART_SIZE);
}

struct cutting {
    struct markdown *markdown;
    enum passages_kind kind;
    const char **topics; /* for each line: what it sums up, as in struct db_passage */
    char *heading;       /* the words of the last one */
    GArray *passages;
};

static void find_summaries(struct cutting *c)
{
    const struct markdown *markdown = c->markdown;

    for (guint i = 0; c->kind == PASSAGES_OF_START && i < markdown->lines->len; i++)
        if (markdown_shape(markdown, i).flags & MARKDOWN_FRONTMATTER)
            c->topics[i] = "";
    for (guint i = 0; c->kind == PASSAGES_OF_INDEX && i < markdown->links->len; i++) {
        const struct markdown_link *link = &g_array_index(markdown->links, struct markdown_link, i);

        if (markdown_shape(markdown, link->line).flags & MARKDOWN_ITEM && !c->topics[link->line])
            c->topics[link->line] = link->target;
    }
}

/* The line after the passage that starts on `first`, which is not blank. */
static guint passage_end(const struct cutting *c, guint first)
{
    const struct markdown *markdown = c->markdown;
    gboolean has_body = !markdown_shape(markdown, first).heading;
    guint end = first + 1;

    for (guint i = end; i < markdown->lines->len; i++) {
        struct markdown_line shape = markdown_shape(markdown, i);
        gsize size = lines_range(markdown->lines, first, i).size;

        if (line_is_blank(*lines_at(markdown->lines, i)))
            continue;
        if (shape.heading || size + lines_at(markdown->lines, i)->size >= MAX_PASSAGE_SIZE)
            break;
        if (has_body && g_strcmp0(c->topics[i], c->topics[end - 1]) != 0)
            break;
        if (shape.flags & MARKDOWN_ITEM ? size >= ENOUGH_ITEMS_SIZE
                                        : has_body && (shape.flags & MARKDOWN_BLOCK))
            break;
        has_body |= !(shape.flags & MARKDOWN_SOLID);
        end = i + 1;
    }
    return end;
}

static char *heading_words(const struct markdown *markdown, guint line)
{
    g_autofree char *text = markdown_heading_text(markdown, line);
    g_autofree char *abridged = text_abridge(text, MAX_HEADING_CHARS);

    return search_words_with_pieces(abridged, strlen(abridged));
}

/*
 * Takes a passage off the start of `*rest`. Where a word had to be cut, its words run on into the
 * next passage, so that the word is whole in one.
 */
static struct db_passage take_passage(struct line *rest)
{
    gsize size = rest->size, found = rest->size;

    if (rest->size > MAX_LINE_SIZE) {
        const char *space =
            memrchr(rest->text + MAX_LINE_SIZE - LONG_WORD_SIZE, ' ', LONG_WORD_SIZE);

        found = space ? (gsize)(space - rest->text) + 1
                      : text_cut(rest->text, rest->size, MAX_LINE_SIZE);
        size = space ? found : text_cut(rest->text, rest->size, MAX_LINE_SIZE - LONG_WORD_SIZE);
    }

    struct db_passage passage = {.text = g_strndup(rest->text, size),
                                 .words = search_words_with_pieces(rest->text, found)};
    *rest = line_skip(*rest, size);
    return passage;
}

static void add_passages(struct cutting *c, guint first, guint end)
{
    gboolean is_heading = markdown_shape(c->markdown, first).heading > 0;

    for (struct line rest = lines_range(c->markdown->lines, first, end); rest.size > 0;) {
        struct db_passage passage = take_passage(&rest);

        passage.line = first + 1;
        passage.heading = g_strdup(is_heading ? NULL : c->heading);
        passage.topic = g_strdup(c->topics[end - 1]);
        g_array_append_val(c->passages, passage);
    }
    if (is_heading)
        text_replace(&c->heading, heading_words(c->markdown, first));
}

GArray *passages_split(GBytes *text, enum passages_kind kind)
{
    g_autoptr(Markdown) markdown = markdown_parse(text);
    g_autofree const char **topics = g_new0(const char *, markdown->lines->len + 1);
    struct cutting c = {markdown, kind, topics, NULL,
                        g_array_new(FALSE, FALSE, sizeof(struct db_passage))};

    g_array_set_clear_func(c.passages, db_passage_clear);
    find_summaries(&c);
    for (guint first = 0, end; first < markdown->lines->len; first = end) {
        end = first + 1;
        if (line_is_blank(*lines_at(markdown->lines, first)))
            continue;
        end = passage_end(&c, first);
        add_passages(&c, first, end);
    }
    g_free(c.heading);
    return c.passages;
}
