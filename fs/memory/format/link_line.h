/* Lines that are only a link and its hook: writing one for a topic, and finding those in notes. */
#pragma once

#include "fs/memory/format/index.h"
#include "store/text/lines.h"
#include "store/text/markdown.h"

/* Prose of any bytes as one line of at most about `max_chars` that cannot open a comment. */
char *link_line_prose(const char *text, gsize max_chars);

/* "- [name](path) — description", with its line end. */
char *link_line_format(const char *name, const char *path, const char *description);

enum link_line_style {
    INDEX_LINK_INLINE, /* [title](target) */
    INDEX_LINK_CODE,   /* `target` */
    INDEX_LINK_WIKI,   /* [[target]] */
};

struct link_line {
    guint line;
    const char *target; /* as in struct markdown_link */
    enum link_line_style style;
    struct line whole; /* these three are parts of the line */
    struct line title;
    struct line destination;
};

/* A struct link_line for each such line, in order. It points into `markdown`. */
GArray *link_line_find_all(const struct markdown *markdown);

/* Appends `line`, which is the link's, with the link pointing at `path`. */
void link_line_append_retargeted(GString *out, struct line line, const struct link_line *link,
                                 const char *path);

/* Appends any line, with each link pointing at the path that `locate` makes for it, if any. */
void link_line_append_located(GString *out, struct line line,
                              char *(*locate)(const char *target, gconstpointer data),
                              gconstpointer data);
