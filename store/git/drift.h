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
    char *machine;    /* where it was written, if that is another one; else NULL */
    struct uncommitted *left; /* in place of `work` then; the answer drops what HEAD has of it */

    /* The answer. */
    enum drift_state state;
    gint ahead, behind;        /* commits that HEAD has gained, and lacks; -1 if unknown */
    char *merged_into;         /* the default branch, if the handoff's has been merged; or NULL */
    gboolean branch_is_gone;   /* this clone has none of that name */
    gboolean landed;           /* some of `work` has been committed */
    GPtrArray *changed, *gone; /* the paths of named files */
};

/* Takes `work` and `names`. */
struct drift *drift_new(const char *branch, const char *commit, struct uncommitted *work,
                        GPtrArray *names);

/* Says that it was written on the machine of this name, which it takes. Its work is not here. */
void drift_set_machine(struct drift *drift, char *machine);
void drift_free(struct drift *drift);

/* Answers each struct drift in `questions`. */
void drift_find_all(const struct uncommitted_scope *scope, GPtrArray *questions);
