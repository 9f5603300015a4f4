/* Text as an array of lines that point into the original bytes. */
#pragma once

#include <glib.h>

struct line {
    const char *text; /* not NUL-terminated */
    gsize size;       /* with the '\n', which only the last line can lack */
};

/* An array of struct line, valid while `text` is. */
GArray *lines_split(GBytes *text);

static inline struct line *lines_at(GArray *lines, guint index)
{
    return &g_array_index(lines, struct line, index);
}

/* The line without its "\n" or "\r\n". */
struct line line_chomp(struct line line);

gboolean line_is_blank(struct line line);

/* Appends the line to `out`, first ending the line that is there if it lacks its '\n'. */
void line_append(GString *out, struct line line);
