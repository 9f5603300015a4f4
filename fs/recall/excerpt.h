/* A piece of memory that may be recalled, and the text in which a model is given some. */
#pragma once

#include <glib.h>

#define RECALL_MAX_EXCERPTS 3
#define RECALL_MAX_CHARS 1500 /* in UTF-16 code units, with all that surrounds them */

struct excerpt {
    char *path; /* for people */
    gint64 time;
    char *text;   /* valid UTF-8 */
    gsize focus;  /* where in the text is what it was chosen for; a cut keeps that */
    char *remark; /* one safe line about the files that it names, or NULL */

    /* What it is chosen by. */
    struct tree_folder *folder; /* NULL for a decision */
    gint64 content;             /* of its topic, or 0 */
    gboolean is_on_page;
    char *subject;     /* a topic's names and description, or the heading above it */
    char *description; /* a topic's, if that is what matched; else NULL */
    char *short_name;  /* the end of the path by which alone it names a file, or NULL */
    double score;
};

/* An empty array that owns its struct excerpt. */
GPtrArray *excerpts_new(void);

/*
 * The text for the model. `file` is the one that they name, or NULL for a prompt. The longest are
 * cut to fit, and those that still have no room are taken off the end of the array. Empty for none.
 */
char *excerpts_render(GPtrArray *excerpts, const char *file, gint64 now);
