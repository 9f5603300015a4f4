/* What can be told from a handoff's text. Any bytes are allowed; a large text is read in part. */
#pragma once

#include "store/text/sections.h"

/*
 * The subject that it states, as one line: the frontmatter's title or else the first heading. A
 * template's heading, such as "Context Handoff", gives way to a field such as "Session:" or to the
 * current task, if there is one. Empty if there is none of these.
 */
char *handoff_title(GBytes *content);

/* The same for a text from tidy_start() that is parsed, and its sections if they are found. */
char *handoff_subject(const struct markdown *markdown, GArray *sections,
                      const struct section_titles *own);

/* Whether any handoff could have this title, so that sharing it means nothing. */
gboolean handoff_title_is_generic(const char *title);

/* A sentence of the handoff in place of such a title. A name that is in the title stays. */
char *handoff_title_with(const char *generic, const char *sentence);

/* What follows "Name:" near the top, without markup. Empty if nothing does. */
char *handoff_header_field(const struct markdown *markdown, const char *name);

/* The first sentence of an item's text, without markup and full stop. */
char *handoff_first_sentence(const char *item);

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
