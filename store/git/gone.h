/*
 * Which of the files that a note names were once in a worktree and are not now, and what became of
 * them. Finding out can block.
 *
 * A name with a slash that was ever a path from the root means that path. Any other means all the
 * paths that end in it, and is not gone while one of them is there.
 */
#pragma once

#include "store/git/uncommitted.h"

enum gone_fate {
    GONE_RENAMED,
    GONE_DELETED,
    GONE_SOMEHOW, /* git cannot tell which */
};

struct gone_file {
    char *path;
    enum gone_fate fate;
    char *now; /* if it was renamed */
};

struct gone {
    /* The question. */
    gint64 key;       /* the asker's */
    GPtrArray *names; /* as in struct drift */
    GPtrArray *known; /* all the note's names; a rename to one of them is no news */

    /* The answer. */
    GArray *files; /* struct gone_file, in the order of their names */
};

/* Takes both arrays. */
struct gone *gone_new(gint64 key, GPtrArray *names, GPtrArray *known);
void gone_free(struct gone *gone);

/*
 * Answers each struct gone in `questions` for the commit `head`. FALSE if the answers may lack
 * files, because not all of the history has been read.
 */
gboolean gone_find_all(const struct uncommitted_scope *scope, const char *head,
                       GPtrArray *questions);
