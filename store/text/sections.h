/*
 * The sections of a handoff, known by their titles. A title is a heading, or a label that starts a
 * line or list item: "**Next:** …", "**Next**: …", "Next: …", "[NEXT] …", or "**Next**" alone.
 */
#pragma once

#include "store/text/lines.h"
#include "store/text/markdown.h"

enum section_kind {
    SECTION_OTHER,
    SECTION_NEXT,
    SECTION_BLOCKED,
    SECTION_QUESTIONS,
    SECTION_TASK,
    SECTION_IN_PROGRESS,
    SECTION_DEAD_ENDS,
    SECTION_CONSTRAINTS,
    SECTION_DONE,
    SECTION_DECISIONS,
    SECTION_FILES,
    SECTION_HOOKS,
    SECTION_SUMMARY,
    SECTION_KINDS,
};

#define SECTION_BIT(kind) (1U << (kind))

/* A user's own titles, which come before the built-in ones. NULL is none, for a kind or for all. */
struct section_titles {
    char **of[SECTION_KINDS]; /* as text_words() gives them, with spaces between */
};

/* The lines [first, end), from the title to the last that is not blank. */
struct section {
    enum section_kind kind; /* the first that its title names: "Blockers and questions" names two */
    guint first, end;
    guint body;       /* the first line with content, which is `first` if that follows a label */
    struct line rest; /* what follows the label */
};

/* What a title announces first. Numbering, emoji, markup and letter case do not matter. */
enum section_kind sections_classify(const char *words, const struct section_titles *own);

/* Whether a piece of text is blank, or only a way of saying "none". */
gboolean sections_says_nothing(const char *text, gsize size);

/* The struct section of every known kind that say something, in order. One can hold others. */
GArray *sections_find(const struct markdown *markdown, const struct section_titles *own);

/* SECTION_BIT() of every kind that has a title, whether or not anything is said under it. */
guint sections_present(const struct markdown *markdown, const struct section_titles *own);
