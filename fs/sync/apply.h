/* Changes from other machines. */
#pragma once

#include "fs/core/tree.h"

/* Such a session's key goes on with its machine, a colon, and its label there. */
#define REMOTE_SESSION_PREFIX "sync:"

/* Whether a handoff, a topic or the notes can have this path. It is not trusted. */
gboolean apply_is_shared_path(enum folder_kind kind, const char *path);

/* Whether a handoff at this path counts as taken or closed. */
gboolean apply_is_consumed_path(const char *path);

/* No string is trusted. Those of the checkout are for a handoff, and may be NULL. */
struct remote_author {
    const char *machine; /* without a colon */
    const char *session; /* or NULL */
    const char *project, *branch, *commit, *uncommitted, *place;
};

struct remote_change {
    const char *path; /* for the notes, INDEX_NAME */
    GBytes *content;  /* NULL if deleted */
    GBytes *base;     /* what the folder and the remote last agreed on, or NULL */
    gint64 mtime;
    struct remote_author author;

    /* For a handoff. */
    gboolean is_same_file; /* what is at `path` here is of the same project */
    gboolean gives_way;    /* it is of another, and keeps the name on every machine */
    const char *former;    /* one here with these bytes, that `mover` renamed to this; or NULL */
    const char *mover;
    gboolean held;                   /* it is taken, and not closed */
    gboolean base_held, former_held; /* it was agreed to be so under `path`, and under `former` */
};

/* In a transaction of your own. EINVAL, EFBIG, EISDIR or ENOTDIR if it cannot be taken. */
gboolean apply_change(struct tree_folder *folder, const struct remote_change *change, gint64 now,
                      GError **error);
