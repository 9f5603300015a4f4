/* The notes that people keep in a project itself. Reading them can block, and follows no link. */
#pragma once

#include <glib.h>

enum repo_note_file_kind {
    PROJECT_HANDOFF,
    PROJECT_TASK,
    PROJECT_TODO,
    PROJECT_LESSONS,
};

struct repo_note_file {
    enum repo_note_file_kind kind;
    char *path; /* from the root */
    gint64 mtime;
    GBytes *text; /* its start */
};

/*
 * An array that owns the struct repo_note_file of each that is there, can be read and is not empty.
 * Of a folder that gains a handoff with each session it has the newest, and perhaps `earlier` ones.
 */
GPtrArray *repo_notes_read(const char *root, gboolean earlier);
