#include "store/text/lines.h"

#include "store/base/bytes.h"
#include "store/text/utf8.h"

GArray *lines_split(GBytes *text)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct line));
    gsize left;
    const char *at = bytes_data(text, &left);

    while (left > 0) {
        const char *newline = memchr(at, '\n', left);
        struct line line = {at, newline ? (gsize)(newline - at) + 1 : left};

        g_array_append_val(lines, line);
        at += line.size;
        left -= line.size;
    }
    return lines;
}

struct line line_chomp(struct line line)
{
    if (line.size > 0 && line.text[line.size - 1] == '\n')
        line.size--;
    if (line.size > 0 && line.text[line.size - 1] == '\r')
        line.size--;
    return line;
}

gboolean line_is_blank(struct line line)
{
    for (gsize i = 0; i < line.size; i++)
        if (!g_ascii_isspace(line.text[i]))
            return FALSE;
    return TRUE;
}

void line_append(GString *out, struct line line)
{
    if (out->len > 0 && out->str[out->len - 1] != '\n')
        g_string_append_c(out, '\n');
    g_string_append_len(out, line.text, (gssize)line.size);
}

struct line line_strip(struct line line)
{
    while (line.size > 0 && g_ascii_isspace(line.text[line.size - 1]))
        line.size--;
    while (line.size > 0 && g_ascii_isspace(line.text[0]))
        line = line_skip(line, 1);
    return line;
}

gsize line_span(struct line line, const char *set)
{
    gsize count = 0;

    while (count < line.size && line.text[count] != '\0' && strchr(set, line.text[count]))
        count++;
    return count;
}

gsize line_heading_marks(struct line line)
{
    gsize marks = line_span(line, "#");

    return line_starts(line_skip(line, marks), " ") ? marks : 0;
}

gboolean line_matches(struct line line, struct line other)
{
    return line.size == other.size && memcmp(line.text, other.text, line.size) == 0;
}

gboolean line_equals(struct line line, const char *text)
{
    return line_matches(line, (struct line){text, strlen(text)});
}

gboolean line_starts(struct line line, const char *prefix)
{
    return line.size >= strlen(prefix) && memcmp(line.text, prefix, strlen(prefix)) == 0;
}

gboolean line_take_prefix(struct line *line, const char *prefix)
{
    if (!line_starts(*line, prefix))
        return FALSE;
    *line = line_skip(*line, strlen(prefix));
    return TRUE;
}

gboolean line_take_suffix(struct line *line, const char *suffix)
{
    gsize size = strlen(suffix);

    if (line->size < size || !line_equals(line_skip(*line, line->size - size), suffix))
        return FALSE;
    line->size -= size;
    return TRUE;
}

struct line lines_range(GArray *lines, guint first, guint end)
{
    const char *start = lines_at(lines, first)->text;
    const struct line *last = lines_at(lines, end - 1);

    return (struct line){start, (gsize)(last->text - start) + last->size};
}

guint32 line_checksum(guint32 sum, struct line line)
{
    line = line_chomp(line);
    return text_checksum(text_checksum(sum, line.text, line.size), "\n", 1);
}
