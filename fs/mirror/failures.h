/* What a mirror has failed at since its last retry, and how long to wait for the next. */
#pragma once

#include "store/base/error.h"

struct failures {
    GError *fatal;          /* stops all work */
    GHashTable *not_copied; /* from a path to its GError */
    GHashTable *refused;    /* likewise, for those that were not taken in */
    GHashTable *stale;      /* how often each path was not as the copy expected */
    char *retried;          /* the problem that a retry has yet to solve */
    guint retry_ms;
};

void failures_init(struct failures *failures);
void failures_clear(struct failures *failures);

/* For a retry. `refused` stays, for the scan that looks at those paths again. */
void failures_forget(struct failures *failures);

/* Doubles the wait, up to a limit. */
void failures_slow_down(struct failures *failures);

/* The copy has done all that it can. Returns whether anything is left for a retry. */
gboolean failures_remain(struct failures *failures);

/* The path has lost to an outside writer. Returns whether it may try again at once. */
gboolean failures_note_stale(struct failures *failures, const char *path);

/* Why the copy is not complete, or NULL. */
const GError *failures_of_copy(const struct failures *failures);

/* See mirror_problem(). */
const char *failures_problem(const struct failures *failures);
