/* What the title of a handoff's section announces, by its key words and their sense. */
#pragma once

#include "store/text/lines.h"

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

/* Whether the kind tells of the work, and is no list of things that are done, open or decided. */
gboolean section_kind_describes(enum section_kind kind);

/* A user's own titles, which come before the built-in ones. NULL is none, for a kind or for all. */
struct section_titles {
    char **of[SECTION_KINDS]; /* as text_words() gives them, with spaces between */
};

struct section_title {
    enum section_kind kind; /* the main one: "Blockers and questions" names two */
    guint kinds;            /* SECTION_BIT() of each */
    guint strays;           /* unknown words up to the main kind's: 1 in "Open billing questions" */
    gboolean is_firm;       /* it says "next", and not merely that something is left */
};

/*
 * Numbering, emoji, markup and letter case do not matter. `outer` is the kind of the section that
 * holds this one: "Still open" among the decisions is about decisions.
 */
struct section_title section_title_read(struct line text, enum section_kind outer,
                                        const struct section_titles *own);

/* Whether it announces a section and says nothing else. */
gboolean section_title_is_bare(const char *text, const struct section_titles *own);
