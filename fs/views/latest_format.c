#include "fs/views/latest_format.h"

#include "store/text/encoding.h"
#include "store/text/lines.h"

const char *latest_aside_label(enum latest_aside aside)
{
    static const char *const labels[LATEST_ASIDES] = {
        [LATEST_UNSHOWN] = "Pending, to be read by name: ",
        [LATEST_STALE] = "Pending but stale: ",
        [LATEST_BUSY] = "Being given to another session: ",
        [LATEST_TAKEN] = "Taken lately: ",
        [LATEST_OTHER_CHECKOUT] = "Pending in other checkouts: ",
        [LATEST_OTHER_PROJECT] = "Pending in other projects: ",
        [LATEST_UNASSIGNED] = "Pending and unassigned: ",
    };

    return labels[aside];
}

guint32 latest_checksum_line(guint32 sum, const char *text, gsize size)
{
    struct line line = line_chomp((struct line){text, size});

    return text_checksum(text_checksum(sum, line.text, line.size), "\n", 1);
}

/* Blanks, invisible characters and earlier quoting may come first. A bare rule is harmless. */
#define INDENT "^([\\h\\p{Cf}]*+)"
#define LOOKALIKE "(?=\\\\*+={3,}+\\h*+\\S)"

static char *replace(const char *text, const char *pattern, const char *replacement)
{
    if (!strstr(text, "==="))
        return g_strdup(text);

    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

char *latest_quote(const char *text)
{
    return replace(text, INDENT LOOKALIKE, "\\1\\\\");
}

char *latest_unquote(const char *text)
{
    return replace(text, INDENT "\\\\" LOOKALIKE, "\\1");
}
