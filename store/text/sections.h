/*
 * The sections of a handoff, known by their titles. A title is a heading, or a label that starts a
 * line or list item: "**Next:** …", "**Next**: …", "Next: …", "[NEXT] …", or "Next" alone.
 */
#pragma once

#include "store/text/markdown.h"
#include "store/text/section_title.h"

/* The lines [first, end), from the title to the last that is not blank. */
struct section {
    struct section_title title;
    guint first, end;
    guint body;       /* the first line with content, which is `first` if that follows a label */
    struct line rest; /* what follows the label */
};

/* Whether any bytes say "none", with or without a remark after it: "None (all answered)". */
gboolean sections_says_none(const char *text, gsize size);

/* The same, or they have no words at all. */
gboolean sections_says_nothing(const char *text, gsize size);

/* The struct section of every known kind that say something, in order. One can hold others. */
GArray *sections_find(const struct markdown *markdown, const struct section_titles *own);

/* SECTION_BIT() of every kind that has a title, whether or not anything is said under it. */
guint sections_present(const struct markdown *markdown, const struct section_titles *own);
