/*
 * questions.md, and the answers that are written into it. answers.md, where they are kept, has the
 * same form, with their time for a heading:
 *
 *     ## 2026-03-16 09:12
 *     - Question: Which currency is the default?
 *       Answer: EUR
 */
#pragma once

#include "fs/handoffs/format/outline.h"

#define ANSWERS_PREAMBLE                                                              \
    "---\nname: Answers\ndescription: What people have answered to the questions in " \
    "handoffs\n---\n"

struct answer {
    char *question; /* one line, or NULL if it stood under none */
    char *text;
    gint64 time;      /* or 0 if it has no heading that tells */
    guint first, end; /* its lines, with its question's and with a heading just above that */
};

/*
 * An array that owns its struct answer, last first. `*stray` (optional): other text is there too.
 */
GPtrArray *answers_parse(GBytes *content, gboolean *stray);

/* Whether it is to this question, and the first that is, or NULL. */
gboolean answers_match(const struct answer *answer, const char *question);
const struct answer *answers_find(const GPtrArray *answers, const char *question);

/* Whether the first answer to its question says the same. */
gboolean answers_have(const GPtrArray *answers, const struct answer *answer);

/*
 * The text `kept` without the answers that a writer has taken back: those of `served` whose
 * questions stand unanswered in `written`.
 */
GBytes *answers_take_back(GBytes *kept, const GPtrArray *served, GBytes *written);

/* Its lines, without the heading. */
char *answers_format(const struct answer *answer, gsize max_bytes);

/* Tells it from every other answer. */
char *answers_key(const struct answer *answer);

struct question {
    const char *text;
    const char *handoff; /* its name */
    gboolean is_blocker;
};

/* Adds the handoff's questions and blockers to an array of struct question, unless it has them. */
void questions_collect(GArray *questions, const struct outline *outline, const char *handoff);

/* The open ones come last, so that an appended answer stands under one. */
GBytes *questions_render(const char *project, GArray *questions, const GPtrArray *answers);
