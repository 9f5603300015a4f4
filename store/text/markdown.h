/*
 * The structure of a Markdown text, line by line, so that callers can slice the original bytes.
 * Any bytes are allowed. Lines are those of lines_split(). Time and stack stay bounded however
 * deeply the text nests. Past about 2 MiB or 100,000 lines, each line is taken for a block of its
 * own, without links.
 */
#pragma once

#include <glib.h>

enum markdown_flag {
    MARKDOWN_BLOCK = 1 << 0,       /* starts a top-level block, or an item of a top-level list */
    MARKDOWN_ITEM = 1 << 1,        /* starts a list item, at any depth */
    MARKDOWN_SOLID = 1 << 2,       /* must not be parted from the line before: it continues a code
                                      block, HTML block, table, underlined heading or frontmatter */
    MARKDOWN_CODE = 1 << 3,        /* belongs to a code block, its fences included */
    MARKDOWN_FRONTMATTER = 1 << 4, /* belongs to the frontmatter, its fences included */
};

struct markdown_line {
    guint8 flags;
    guint8 heading; /* 1 to 6 on the first line of a top-level heading, else 0 */
};

struct markdown_link {
    guint line;
    char *target; /* as a relative path: unescaped, without "./" or "#anchor" */
};

struct markdown {
    GArray *lines;  /* struct line */
    GArray *shapes; /* struct markdown_line, one for each line */
    /*
     * struct markdown_link, in order: local links, code spans that are a name ending in ".md",
     * and [[name]], whose target is "name.md". Nothing inside a code block is a link.
     */
    GArray *links;
};

/* The result points into `text`, and is valid while `text` is. */
struct markdown *markdown_parse(GBytes *text);
void markdown_free(struct markdown *markdown);

typedef struct markdown Markdown;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Markdown, markdown_free)

static inline struct markdown_line markdown_shape(const struct markdown *markdown, guint line)
{
    return g_array_index(markdown->shapes, struct markdown_line, line);
}

/* The first line after `line` that can be parted from it. */
guint markdown_solid_end(const struct markdown *markdown, guint line);

/* The words of the heading that starts on `line`. */
char *markdown_heading_text(const struct markdown *markdown, guint line);

/* The words of the first heading that has any. Empty if there is none. */
char *markdown_first_heading(const struct markdown *markdown);

/* Whether the line is like "|---|:-:|", the second row of a table. */
gboolean markdown_is_delimiter_row(const struct markdown *markdown, guint line);

/* The words in the first 8 KiB of a piece of Markdown without their markup, as valid UTF-8. */
char *markdown_plain_text(const char *text, gsize size);
