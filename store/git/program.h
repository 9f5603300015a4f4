/*
 * Asking the git program about a worktree. For this folder only.
 *
 * A repository may have come in an archive, so git runs nothing that any setting names: no hook,
 * filter, file monitor or pager, and no fetch from a promisor. Callers keep out of submodules,
 * and ask for no signature, external diff or textconv.
 */
#pragma once

#include "store/git/gitdirs.h"

/* Few enough for a command line, however long they are. */
#define PROGRAM_MAX_PATHS 256U

struct program;

/* Starts nothing yet. `deadline` is a time of g_get_monotonic_time(). */
struct program *program_new(const struct gitdirs *dirs, gint64 deadline);
void program_free(struct program *program);

struct program_call {
    const char *const *words; /* git's command and its arguments */
    const GPtrArray *paths;   /* after "--", taken literally; or NULL */
    const GString *input;     /* or NULL */
    const char *index;        /* a file that stands in for the index; or NULL */
    gsize max_bytes;          /* of output; 0 for the default */
    gboolean said_no;         /* set if git ended with 1, which is its answer and not a failure */
};

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* What git printed. NULL unless it succeeded in time. */
GString *program_run(struct program *program, struct program_call *call);

/* The same in the parts that `end` ends, as an array that owns them. */
GPtrArray *program_list(struct program *program, struct program_call *call, char end);

/* The next paths of `all` from `start` on that fit one call, borrowed. */
GPtrArray *program_batch(const GPtrArray *all, guint start);
