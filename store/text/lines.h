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

/* The line without the ASCII white space at either end. */
struct line line_strip(struct line line);

/* The line without its first `count` bytes, which it must have. */
static inline struct line line_skip(struct line line, gsize count)
{
    return (struct line){line.text + count, line.size - count};
}

/* How many bytes at the start of the line are in `set`, like strspn(). */
gsize line_span(struct line line, const char *set);

/* The number of spaces and tabs that the line starts with. */
static inline gsize line_indent(struct line line)
{
    return line_span(line, " \t");
}

/* The number of '#' that make it look like a heading, or 0. For text that need not be Markdown. */
gsize line_heading_marks(struct line line);

/* Whether it has the same bytes as another line, or as a string. */
gboolean line_matches(struct line line, struct line other);
gboolean line_equals(struct line line, const char *text);

gboolean line_starts(struct line line, const char *prefix);

/* If `*line` starts or ends so, takes that off it. */
gboolean line_take_prefix(struct line *line, const char *prefix);
gboolean line_take_suffix(struct line *line, const char *suffix);

/* Continues a text_checksum() over a line, whichever way that is ended. */
guint32 line_checksum(guint32 sum, struct line line);

/* The lines [first, end) as one piece of text. There must be at least one. */
struct line lines_range(GArray *lines, guint first, guint end);
