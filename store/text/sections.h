/*
 * The sections of a handoff, known by their titles. A title is a heading, or a label that starts a
 * line or list item: "**Next:** …", "**Next**: …", "Next: …", "[NEXT] …", or "**Next**" alone.
 */
#pragma once

#include "store/text/markdown.h"

enum section_kind {
    SECTION_OTHER,
    SECTION_NEXT,
    SECTION_BLOCKED,
    SECTION_IN_PROGRESS,
    SECTION_DEAD_ENDS,
    SECTION_CONSTRAINTS,
    SECTION_DONE,
    SECTION_DECISIONS,
    SECTION_FILES,
};

/* The lines [first, end), from the title to the last that is not blank. */
struct section {
    enum section_kind kind;
    guint first, end;
    guint body; /* the first line with content, which is `first` if that follows a label */
};

/* What a title announces. Numbering, emoji, markup and letter case do not matter. */
enum section_kind sections_classify(const char *title);

/* Whether a piece of text is blank, or only a way of saying "none". */
gboolean sections_says_nothing(const char *text, gsize size);

/* The struct section of every known kind that say something, in order. One can hold others. */
GArray *sections_find(const struct markdown *markdown);
