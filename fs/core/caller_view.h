/*
 * What one session or process sees, or has just done, that others do not. These views are kept in
 * memory and expire; none holds the only copy of anything.
 */
#pragma once

#include "fs/core/rules.h"

/* Until the client that the caller is, or runs under, has ended. */
#define CALLER_VIEW_LIFETIME G_MAXINT64

enum caller_view_scope {
    CALLER_VIEW_PER_PROCESS, /* until it runs another program */
    CALLER_VIEW_PER_CLIENT,  /* a client's process and its children, within one session */
    CALLER_VIEW_PER_SESSION,
};

/* A feature defines a constant for each kind of view that it keeps. Its address names the kind. */
struct caller_view_kind {
    enum caller_view_scope scope;
};

/* The core's own: a process sees what it wrote, and a session misses a name that it removed. */
extern const struct caller_view_kind caller_view_own_write, caller_view_absent;
#define CALLER_VIEW_OWN_WRITE (&caller_view_own_write)
#define CALLER_VIEW_ABSENT (&caller_view_absent)

GHashTable *caller_view_table_new(void);

/* Replaces the caller's view of this kind on the path. `data` is not NULL. */
void caller_view_set(const struct tree_call *call, const struct caller_view_kind *kind,
                     const char *path, gint64 duration, gpointer data, GDestroyNotify free);

/* The data, or NULL. */
gpointer caller_view_get(const struct tree_call *call, const struct caller_view_kind *kind,
                         const char *path);

/* Whether anyone may be shown their own write or an absence at this path. */
gboolean caller_view_differs(const struct tree_folder *folder, const char *path);

/* Removes those of this kind that any process of the caller's session holds on the path. */
void caller_view_clear(const struct tree_call *call, const struct caller_view_kind *kind,
                       const char *path);

/* Frees what has expired. */
void caller_view_expire(struct tree_folder *folder, gint64 now);

/* For a moment, the calling process sees `bytes` at `path`, whatever is there for others. */
void caller_view_show_own_write(const struct tree_call *call, const char *path, GBytes *bytes);

/* Lays the caller's own write, if any, over what the rules found: `item`, which may be clear. */
gboolean caller_view_apply_own_write(const struct tree_call *call, const char *path,
                                     struct item *item, GError **error);

/* For a moment, the generated name is absent for the calling session. */
void caller_view_hide(const struct tree_call *call, const char *path);
