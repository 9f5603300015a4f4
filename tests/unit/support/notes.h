/*
 * The notes in tests/notes: a file for each made-up project, written and labelled by a model. A
 * line
 * "=== memory/NAME" or "=== handoffs/NAME" starts a note, and each line "??? QUESTION" after its
 * text is a question that it answers.
 */
#pragma once

#include <glib.h>

struct sample_note {
    char *project, *name;
    gboolean is_handoff;
    GString *text;
    GPtrArray *questions; /* strings */
};

/* An array that owns its struct sample_note, by project. No two have the same name. */
GPtrArray *sample_notes(void);
