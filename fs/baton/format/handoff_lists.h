/* list.md and changelog.md: a project's handoffs in a line or an entry each. */
#pragma once

#include "fs/handoffs/format/outline.h"
#include "store/git/commits.h"

/* The strings may hold any bytes. */
struct handoff_list_row {
    const char *name;
    const char *author;
    const char *state;
    gint64 mtime;
    const struct outline *outline;
    gboolean in_git;
    const struct commits *commits; /* or NULL if they are unknown */
};

struct handoff_list {
    const char *project, *folder;
    GArray *rows;      /* struct handoff_list_row, newest first */
    gboolean has_more; /* older ones are left out */
};

GBytes *handoff_list_render(const struct handoff_list *list);
GBytes *handoff_list_changelog(const struct handoff_list *list);

/* A list item for each commit, and one that counts the rest. */
void handoff_list_append_commits(GString *out, const struct commits *commits);
