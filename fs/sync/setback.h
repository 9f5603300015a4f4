/*
 * Whether a change that has not been sent yet would take something from the other machines: a file
 * or notes that are gone, or text that the file had before.
 */
#pragma once

#include "fs/sync/selection.h"

/* Setbacks that come together are an accident if they weigh more than so many deleted files. */
#define SETBACK_FEW 5
#define SETBACK_ACCIDENT (SETBACK_FEW + 1)

struct setback {
    gint64 time;  /* 0 if the change is none */
    guint weight; /* 0 for one that is harmless unless it is part of an accident */
    gint64 base;  /* the older content that came back, or 0 */
    gboolean is_deletion;
};

struct unsent_change {
    const struct share *share;
    const char *path;
    gint64 content;          /* what is there now, or 0 */
    gint64 agreed;           /* the content that the remote has, or 0 for none or a forgotten one */
    gboolean is_new;         /* the remote does not have the file */
    gint64 confirmed;        /* the versions up to this id are meant */
    gboolean is_last;        /* the folder has no files left to share */
    gboolean is_one_of_many; /* so many were deleted that a closer look would change nothing */
};

gboolean setback_find(const struct unsent_change *change, struct setback *setback, GError **error);
