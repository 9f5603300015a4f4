#include "store/text/markdown.h"

#include <cmark.h>

#include "store/text/frontmatter.h"
#include "store/text/lines.h"
#include "store/text/markdown_links.h"
#include "store/text/markdown_source.h"
#include "store/text/utf8.h"

enum {
    MAX_PLAIN_SIZE = 8 * 1024,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cmark_node, cmark_node_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cmark_iter, cmark_iter_free)

static struct markdown_line *shape_at(struct markdown *markdown, guint line)
{
    return &g_array_index(markdown->shapes, struct markdown_line, line);
}

static void flag_lines(struct markdown *markdown, guint first, guint end, guint8 flags)
{
    for (guint i = first; i < end; i++)
        shape_at(markdown, i)->flags |= flags;
}

static guint start_of(cmark_node *block)
{
    return (guint)cmark_node_get_start_line(block) - 1;
}

static gboolean is_top_level(cmark_node *block)
{
    cmark_node *parent = cmark_node_parent(block);

    if (cmark_node_get_type(block) == CMARK_NODE_ITEM)
        parent = cmark_node_parent(parent);
    return cmark_node_get_type(parent) == CMARK_NODE_DOCUMENT;
}

gboolean markdown_is_delimiter_row(const struct markdown *markdown, guint line)
{
    struct line row = *lines_at(markdown->lines, line);

    row = line_strip(line_skip(row, line_span(row, "> \t")));
    return line_span(row, "|-: \t") == row.size && memchr(row.text, '|', row.size) &&
           memchr(row.text, '-', row.size);
}

/* To cmark a table is part of a paragraph. Returns whether the lines [first, end) hold one. */
static gboolean flag_table(struct markdown *markdown, guint first, guint end, gboolean top_level)
{
    for (guint row = first + 1; row < end; row++) {
        if (!markdown_is_delimiter_row(markdown, row))
            continue;
        if (top_level)
            shape_at(markdown, row - 1)->flags |= MARKDOWN_BLOCK;
        flag_lines(markdown, row, end, MARKDOWN_SOLID);
        return TRUE;
    }
    return FALSE;
}

/*
 * Flags the lines of a block up to `end`, where the next one starts. The end lines that cmark
 * reports are off by one for several kinds of block, and differ between its versions.
 */
static void flag_block(struct markdown *markdown, cmark_node *block, guint end)
{
    guint first = start_of(block);
    gboolean top_level = is_top_level(block);

    while (end > first + 1 && line_is_blank(*lines_at(markdown->lines, end - 1)))
        end--;
    if (top_level)
        shape_at(markdown, first)->flags |= MARKDOWN_BLOCK;
    switch (cmark_node_get_type(block)) {
    case CMARK_NODE_ITEM:
        shape_at(markdown, first)->flags |= MARKDOWN_ITEM;
        break;
    case CMARK_NODE_CODE_BLOCK:
        flag_lines(markdown, first, end, MARKDOWN_CODE);
        flag_lines(markdown, first + 1, end, MARKDOWN_SOLID);
        break;
    case CMARK_NODE_HTML_BLOCK:
        flag_lines(markdown, first + 1, end, MARKDOWN_SOLID);
        break;
    case CMARK_NODE_PARAGRAPH:
        flag_table(markdown, first, end, top_level);
        break;
    case CMARK_NODE_HEADING:
        /* A table with a rule right under it looks like an underlined heading. */
        if (flag_table(markdown, first, end, top_level))
            break;
        flag_lines(markdown, first + 1, end, MARKDOWN_SOLID);
        if (top_level)
            shape_at(markdown, first)->heading = (guint8)cmark_node_get_heading_level(block);
        break;
    default:
        break;
    }
}

static gboolean is_block(cmark_node *node)
{
    cmark_node_type type = cmark_node_get_type(node);

    return type > CMARK_NODE_DOCUMENT && type <= CMARK_NODE_LAST_BLOCK;
}

static void flag_blocks(struct markdown *markdown, cmark_node *document, guint line_count)
{
    g_autoptr(cmark_iter) walk = cmark_iter_new(document);
    cmark_node *previous = NULL;
    cmark_event_type event;

    while ((event = cmark_iter_next(walk)) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk);

        if (event != CMARK_EVENT_ENTER || !is_block(node))
            continue;
        if (previous)
            flag_block(markdown, previous, start_of(node));
        previous = node;
    }
    if (previous)
        flag_block(markdown, previous, line_count);
}

static void flag_frontmatter(struct markdown *markdown, struct frontmatter_span span)
{
    if (span.end == 0)
        return;
    shape_at(markdown, span.first)->flags |= MARKDOWN_BLOCK;
    flag_lines(markdown, span.first, span.end, MARKDOWN_FRONTMATTER);
    flag_lines(markdown, span.first + 1, span.end, MARKDOWN_SOLID);
}

struct markdown *markdown_parse(GBytes *text)
{
    struct markdown *markdown = g_new(struct markdown, 1);
    GArray *lines = lines_split(text);
    struct frontmatter_span frontmatter = frontmatter_find(lines);
    guint parsed;
    g_autoptr(GString) source = markdown_source_new(lines, frontmatter.end, &parsed);
    g_autoptr(cmark_node) document = cmark_parse_document(
        source->str, source->len, CMARK_OPT_SOURCEPOS | CMARK_OPT_VALIDATE_UTF8);

    markdown->lines = lines;
    markdown->shapes = g_array_new(FALSE, TRUE, sizeof(struct markdown_line));
    g_array_set_size(markdown->shapes, lines->len);
    markdown->links = markdown_links_find(document, parsed);
    flag_frontmatter(markdown, frontmatter);
    flag_blocks(markdown, document, parsed);
    for (guint i = MAX(parsed, frontmatter.end); i < lines->len; i++)
        if (!line_is_blank(*lines_at(lines, i)))
            shape_at(markdown, i)->flags |= MARKDOWN_BLOCK;
    return markdown;
}

void markdown_free(struct markdown *markdown)
{
    if (!markdown)
        return;
    g_array_unref(markdown->lines);
    g_array_unref(markdown->shapes);
    g_array_unref(markdown->links);
    g_free(markdown);
}

guint markdown_solid_end(const struct markdown *markdown, guint line)
{
    do
        line++;
    while (line < markdown->lines->len && (markdown_shape(markdown, line).flags & MARKDOWN_SOLID));
    return line;
}

char *markdown_heading_text(const struct markdown *markdown, guint line)
{
    struct line heading = lines_range(markdown->lines, line, markdown_solid_end(markdown, line));

    return markdown_plain_text(heading.text, heading.size);
}

char *markdown_first_heading(const struct markdown *markdown)
{
    for (guint i = 0; i < markdown->lines->len; i++) {
        g_autofree char *words =
            markdown_shape(markdown, i).heading ? markdown_heading_text(markdown, i) : NULL;

        if (words && *words)
            return g_steal_pointer(&words);
    }
    return g_strdup("");
}

static void append_gap(GString *out)
{
    if (out->len > 0 && !g_ascii_isspace(out->str[out->len - 1]))
        g_string_append_c(out, ' ');
}

/* Tags stay, because in notes about code "Vec<String>" is more common than "<b>". */
static void append_without_comments(GString *out, const char *html)
{
    const char *open;

    while ((open = strstr(html, "<!--"))) {
        const char *close = strstr(open, "-->");

        g_string_append_len(out, html, open - html);
        html = close ? close + strlen("-->") : "";
    }
    g_string_append(out, html);
}

static void append_words(GString *out, cmark_node *node)
{
    cmark_node_type type = cmark_node_get_type(node);
    const char *literal = cmark_node_get_literal(node);

    if (is_block(node) || type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
        append_gap(out);
    if (literal && (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE))
        append_without_comments(out, literal);
    else if (literal)
        g_string_append(out, literal);
}

char *markdown_plain_text(const char *text, gsize size)
{
    gsize kept = text_cut(text, size, MAX_PLAIN_SIZE);
    g_autofree char *valid = g_utf8_make_valid(kept > 0 ? text : "", (gssize)kept);
    g_autoptr(cmark_node) document = cmark_parse_document(valid, strlen(valid), CMARK_OPT_DEFAULT);
    g_autoptr(cmark_iter) walk = cmark_iter_new(document);
    GString *out = g_string_new(NULL);

    while (cmark_iter_next(walk) != CMARK_EVENT_DONE)
        append_words(out, cmark_iter_get_node(walk));
    return g_strstrip(g_string_free(out, FALSE));
}
