/* What latest.md says of the repository: what has changed, and the notes that are kept in it. */
#pragma once

#include "store/git/drift.h"
#include "store/text/sections.h"

/* "4 commits (git log a17d3e2..); …". `drift` is NULL if it could not be found out. */
char *repo_text_drift(const struct drift *drift);

struct repo_note {
    const char *path;
    GBytes *text;
    gint64 mtime, now;
};

/* Each is an entry for a part of latest.md. The last is NULL if nothing is left to do. */
char *repo_text_handoff(const struct repo_note *note, const struct section_titles *titles);
char *repo_text_task(const struct repo_note *note);
char *repo_text_todo(const struct repo_note *note);
