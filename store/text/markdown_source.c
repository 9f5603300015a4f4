#include "store/text/markdown_source.h"

#include "store/text/fence.h"
#include "store/text/lines.h"
#include "store/text/utf8.h"

enum {
    MAX_SIZE = 2 * 1024 * 1024,
    MAX_LINES = 100 * 1000,
    MAX_LINE_SIZE = 64 * 1024,
    /* Of a longer line the end is kept too, since it may close a comment or a tag. */
    LINE_TAIL_SIZE = 64,
    /* Bounds the nesting, since each level of quote or list takes room at the start of a line. */
    MAX_MARGIN_SIZE = 80,
};

/* The size of the white space, quote marker or list marker that starts the line, if any. */
static gsize marker_size(struct line line)
{
    gsize size = 0;

    if (line.size == 0)
        return 0;
    if (line.text[0] == ' ' || line.text[0] == '\t' || line.text[0] == '>')
        return 1;
    while (size < line.size && g_ascii_isdigit(line.text[size]))
        size++;
    if (size + 1 >= line.size || !g_ascii_isspace(line.text[size + 1]))
        return 0;
    return line_span(line_skip(line, size), size > 0 ? ".)" : "-+*") > 0 ? size + 1 : 0;
}

/* Appends the markers that start the line, as far as they are allowed, and returns the rest. */
static struct line append_margin(GString *source, struct line line)
{
    gsize kept = 0, size = 0, step;

    while ((step = marker_size(line_skip(line, size))) > 0) {
        size += step;
        if (size <= MAX_MARGIN_SIZE)
            kept = size;
    }
    g_string_append_len(source, line.text, (gssize)kept);
    if (kept < size)
        g_string_append_c(source, ' ');
    return line_skip(line, size);
}

/* What stands in for `c`, given its neighbours. `next` is '\n' at the end of a line. */
static char stand_in(char previous, char c, char next)
{
    if (c == '\r' || c == '\0') /* cmark would end the line at a lone CR */
        return '?';
    if (c == '!' && next == '[' && previous != '<') /* unclosed images take quadratic time */
        return '.';
    if (c == ':' && previous == ']') /* a link definition would belong to no block */
        return ';';
    if (c == '\\' && next == '\n') /* cmark does not count the line that this breaks */
        return '.';
    return c;
}

static void append_text(GString *source, struct line text)
{
    char previous = '\n';

    for (gsize i = 0; i < text.size; i++) {
        char c = text.text[i];

        g_string_append_c(source,
                          stand_in(previous, c, i + 1 < text.size ? text.text[i + 1] : '\n'));
        previous = c;
    }
}

/* Appends "[label]: target" as an ordinary link, or returns FALSE if the line is something else. */
static gboolean append_definition(GString *source, struct line line)
{
    const char *close = memchr(line.text, ']', line.size);
    gsize label_size = close ? (gsize)(close - line.text) + 1 : line.size;
    struct line target;

    if (label_size + 1 >= line.size || line.text[0] != '[' || line.text[label_size] != ':')
        return FALSE;
    target = line_strip(line_skip(line, label_size + 1));
    if (!memchr(target.text, '.', target.size))
        return FALSE;
    append_text(source, (struct line){line.text, label_size});
    g_string_append_c(source, '(');
    append_text(source, target);
    g_string_append_c(source, ')');
    return TRUE;
}

static void append_line(GString *source, struct line line)
{
    line = append_margin(source, line);
    if (line.size > MAX_LINE_SIZE) {
        append_text(source, (struct line){line.text, MAX_LINE_SIZE - LINE_TAIL_SIZE});
        append_text(source, line_skip(line, line.size - LINE_TAIL_SIZE));
    } else if (!append_definition(source, line)) {
        append_text(source, line);
    }
}

GString *markdown_source_new(GArray *lines, guint hidden, guint *count)
{
    GString *source = g_string_new(NULL);
    gsize fence = 0;
    guint i;

    for (i = 0; i < MIN(lines->len, MAX_LINES) && source->len < MAX_SIZE; i++) {
        struct line line = *lines_at(lines, i);

        if (i == 0)
            line = line_skip(line, text_mark_size(line.text, line.size));
        /* A copy of a fenced view, such as the draft, means what is inside. */
        gboolean is_fence = (i == 0 || fence) && fence_take_line(line, &fence);
        if (i >= hidden && !is_fence && !line_is_blank(line))
            append_line(source, line_chomp(line));
        g_string_append_c(source, '\n');
    }
    *count = i;
    return source;
}
