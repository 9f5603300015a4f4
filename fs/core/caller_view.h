/*
 * What one session or process sees, or has just done, that others do not. Overlays are kept in
 * memory and expire; none holds the only copy of anything.
 */
#pragma once

#include "fs/core/rules.h"

/* How long a process sees its own write, and a session the absence of a generated name. */
#define OVERLAY_MOMENT (2 * SECOND)

/* Until the process that the caller's session lives in has ended. */
#define OVERLAY_LIFETIME G_MAXINT64

enum overlay_kind {
    /* Held by a process, until it runs another program. */
    OVERLAY_ECHO,       /* it sees what it wrote */
    OVERLAY_OWN_LATEST, /* an agent's own process sees what it wrote to latest.md */
    OVERLAY_CAT,        /* the handoffs that it has read by name */
    OVERLAY_LAST_PAGE,  /* the index's last page before it began to remove topics */
    OVERLAY_FIRST_SESSION_KIND,

    /* Held by a session. */
    OVERLAY_ABSENT = OVERLAY_FIRST_SESSION_KIND, /* it removed this generated name */
    OVERLAY_FIXED_MTIME,                         /* of latest.md, for an agent */
    OVERLAY_GLANCE,   /* one of an agent's programs has read this handoff */
    OVERLAY_ARRIVALS, /* pages that it is copying in from elsewhere */
};

GHashTable *overlay_table_new(void);

/* Replaces the caller's overlay of this kind on the path. `data` is not NULL. */
void overlay_set(const struct tree_call *call, enum overlay_kind kind, const char *path,
                 gint64 duration, gpointer data, GDestroyNotify free);

/* The data, or NULL. */
gpointer overlay_get(const struct tree_call *call, enum overlay_kind kind, const char *path);

/* Whether anyone may be shown an echo or an absence at this path. */
gboolean overlay_veils(const struct tree_folder *folder, const char *path);

/* Removes those of this kind that any process of the caller's session holds on the path. */
void overlay_clear(const struct tree_call *call, enum overlay_kind kind, const char *path);

/* Frees what has expired. */
void overlay_expire(struct tree_folder *folder, gint64 now);

/* For a moment, the calling process sees `bytes` at `path`, whatever is there for others. */
void overlay_echo(const struct tree_call *call, const char *path, GBytes *bytes);

/* Lays the caller's echo, if any, over what the rules found: `item`, or nothing if it is clear. */
gboolean overlay_apply_echo(const struct tree_call *call, const char *path, struct item *item,
                            GError **error);

/* For a moment, the generated name is absent for the calling session. */
void overlay_hide(const struct tree_call *call, const char *path);
