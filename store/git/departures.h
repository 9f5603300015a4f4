/* How files left their paths, as the git program tells it. For this folder only. */
#pragma once

#include "store/git/program.h"

/* The `commit` of what is only staged. */
#define STAGED ""

struct departure {
    char *path;
    char *successor;    /* the path that it was renamed to, or NULL */
    gboolean is_unsure; /* git could not compare contents, so it may have one after all */
    char *commit;
    gint64 order; /* the caller's */
};

void departure_free(struct departure *departure);

/*
 * Each is an array that owns its struct departure, or NULL if git fails. `commits` has an id on
 * each line, and the answer is in their order. A merge has no departures of its own.
 */
GPtrArray *departures_in_commits(struct program *program, const GString *commits);
GPtrArray *departures_staged(struct program *program, const char *head);
