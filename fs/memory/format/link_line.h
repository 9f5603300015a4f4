/* Lines that are only a link and its hook: writing one for a topic, and finding those in notes. */
#pragma once

#include "fs/memory/format/index.h"
#include "store/text/lines.h"
#include "store/text/markdown.h"

/* Prose of any bytes as one line of at most about `max_chars` that cannot open a comment. */
char *index_link_prose(const char *text, gsize max_chars);

/* "- [name](path) — description", with its line end. */
char *index_link_format(const char *name, const char *path, const char *description);

enum index_link_style {
    INDEX_LINK_INLINE, /* [title](target) */
    INDEX_LINK_CODE,   /* `target` */
    INDEX_LINK_WIKI,   /* [[target]] */
};

struct index_link {
    guint line;
    const char *target; /* as in struct markdown_link */
    enum index_link_style style;
    struct line whole; /* these three are parts of the line */
    struct line title;
    struct line destination;
};

/* A struct index_link for each such line, in order. It points into `markdown`. */
GArray *index_link_find_all(const struct markdown *markdown);

/* Appends `line`, which is the link's, with the link pointing at `path`. */
void index_link_append_retargeted(GString *out, struct line line, const struct index_link *link,
                                  const char *path);
