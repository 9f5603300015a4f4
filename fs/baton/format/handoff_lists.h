/* list.md and changelog.md: a project's handoffs in a line or an entry each. */
#pragma once

#include "store/git/commits.h"
#include "fs/handoffs/format/outline.h"

/* The strings may hold any bytes. */
struct overview_row {
    const char *name;
    const char *author;
    const char *state;
    gint64 mtime;
    const struct digest *digest;
    gboolean in_git;
    const struct commits *commits; /* or NULL if they are unknown */
};

struct overview {
    const char *project, *folder;
    GArray *rows;      /* struct overview_row, newest first */
    gboolean has_more; /* older ones are left out */
};

GBytes *overview_list(const struct overview *overview);
GBytes *overview_changelog(const struct overview *overview);

/* A list item for each commit, and one that counts the rest. */
void overview_append_commits(GString *out, const struct commits *commits);
