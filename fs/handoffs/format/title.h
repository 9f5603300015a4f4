/* What can be told from a handoff's text. Any bytes are allowed; a large text is read in part. */
#pragma once

#include "store/text/sections.h"

/* The frontmatter's title or else the first heading, as one line. Empty if there is none. */
char *handoff_title(GBytes *content);

/*
 * What the text gives under a label such as "Project" or "Working directory", near its top: a path
 * that starts with '/' or '~' if there is one, else a bare project name, else NULL.
 */
char *handoff_labelled_project(GBytes *content);

/*
 * The sections that matter most to a successor, as valid UTF-8 in at most `room` bytes: [STUCK]
 * and [PRE-EXISTING] lines, next steps, blockers, questions, work in progress, dead ends and
 * constraints, chosen in that order as room allows and given in the text's order. Without any such
 * section, the opening lines. It cuts between lines, never leaves a code block open, and may be
 * empty.
 */
GBytes *handoff_excerpt(GBytes *content, gsize room, const struct section_titles *own);
