/*
 * What one session or process sees, or has just done, that others do not. Overlays are kept in
 * memory and expire; none holds the only copy of anything.
 */
#pragma once

#include "fs/core/rules.h"

/* How long a process sees its own write, and a session the absence of a generated name. */
#define CALLER_VIEW_MOMENT (2 * SECOND)

/* Until the process that the caller's session lives in has ended. */
#define CALLER_VIEW_LIFETIME G_MAXINT64

enum caller_view_kind {
    /* Held by a process, until it runs another program. */
    CALLER_VIEW_OWN_WRITE,  /* it sees what it wrote */
    CALLER_VIEW_OWN_LATEST, /* an agent's own process sees what it wrote to latest.md */
    CALLER_VIEW_CAT,        /* the handoffs that it has read by name */
    CALLER_VIEW_LAST_PAGE,  /* the index's last page before it began to remove topics */
    CALLER_VIEW_FIRST_SESSION_KIND,

    /* Held by a session. */
    CALLER_VIEW_ABSENT = CALLER_VIEW_FIRST_SESSION_KIND, /* it removed this generated name */
    CALLER_VIEW_FIXED_MTIME,                             /* of latest.md, for an agent */
    CALLER_VIEW_READ_BY_CHILD, /* one of an agent's programs has read this handoff */
    CALLER_VIEW_ARRIVALS,      /* pages that it is copying in from elsewhere */
};

GHashTable *caller_view_table_new(void);

/* Replaces the caller's overlay of this kind on the path. `data` is not NULL. */
void caller_view_set(const struct tree_call *call, enum caller_view_kind kind, const char *path,
                     gint64 duration, gpointer data, GDestroyNotify free);

/* The data, or NULL. */
gpointer caller_view_get(const struct tree_call *call, enum caller_view_kind kind,
                         const char *path);

/* Whether anyone may be shown an echo or an absence at this path. */
gboolean caller_view_differs(const struct tree_folder *folder, const char *path);

/* Removes those of this kind that any process of the caller's session holds on the path. */
void caller_view_clear(const struct tree_call *call, enum caller_view_kind kind, const char *path);

/* Frees what has expired. */
void caller_view_expire(struct tree_folder *folder, gint64 now);

/* For a moment, the calling process sees `bytes` at `path`, whatever is there for others. */
void caller_view_show_own_write(const struct tree_call *call, const char *path, GBytes *bytes);

/* Lays the caller's echo, if any, over what the rules found: `item`, or nothing if it is clear. */
gboolean caller_view_apply_own_write(const struct tree_call *call, const char *path,
                                     struct item *item, GError **error);

/* For a moment, the generated name is absent for the calling session. */
void caller_view_hide(const struct tree_call *call, const char *path);
