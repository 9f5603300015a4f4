#include "store/text/lines.h"

#include "store/base/bytes.h"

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
