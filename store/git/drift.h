/* What has happened in a worktree since a handoff or a checkpoint. Finding out can block. */
#pragma once

#include "store/git/uncommitted.h"

enum drift_state {
    DRIFT_UNKNOWN,
    DRIFT_NO_COMMIT, /* the handoff's is not in this clone */
    DRIFT_KNOWN,
};

struct drift {
    /* The question. */
    gint64 key;               /* the asker's */
    char *branch, *commit;    /* "" if unknown */
    struct uncommitted *work; /* what was uncommitted then, or NULL */
    gint64 written;           /* when, if that was in this worktree; else 0 */
    gboolean unmoved; /* the asker knows that HEAD is `commit` on `branch`, the default one */
    GPtrArray *names; /* words that may be files: paths from the root, or their ends */

    /* The answer. */
    enum drift_state state;
    gint ahead, behind;        /* commits that HEAD has gained, and lacks; -1 if unknown */
    char *merged_into;         /* the default branch, if the handoff's has been merged; or NULL */
    gboolean landed;           /* some of `work` has been committed */
    GPtrArray *changed, *gone; /* the paths of named files */
};

/* Takes `work` and `names`. */
struct drift *drift_new(const char *branch, const char *commit, struct uncommitted *work,
                        GPtrArray *names);
void drift_free(struct drift *drift);

/* Answers each struct drift in `questions`. */
void drift_find_all(const struct uncommitted_scope *scope, GPtrArray *questions);
