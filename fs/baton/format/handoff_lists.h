/* changelog.md: what each of a project's handoffs did, decided and committed. */
#pragma once

#include "fs/handoffs/format/outline.h"
#include "store/git/commits.h"

struct handoff_list_row {
    gint64 mtime;
    const struct outline *outline;
    gboolean in_git;
    const struct commits *commits; /* or NULL if they are unknown */
};

struct handoff_list {
    const char *project; /* any bytes */
    GArray *rows;        /* struct handoff_list_row, newest first */
    gboolean has_more;   /* older ones are left out */
};

GBytes *handoff_list_changelog(const struct handoff_list *list);

/* A list item for each commit, and one that counts the rest. */
void handoff_list_append_commits(GString *out, const struct commits *commits);
