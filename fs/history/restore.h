/* Undoing changes. A restore is a new version, so it can be undone in turn. */
#pragma once

#include "fs/core/tree.h"

/* Ends the refusal of a name, which could be taken to mean that its text is gone. */
#define HISTORY_ADVICE \
    "`batonfs log -n 10` shows what changed, and `batonfs restore FOLDER` undoes an `rm *`"

/* What a restore adds to. */
struct restore_told {
    GPtrArray *lines; /* one for each file that was changed or left, safe for a terminal */
    guint left;       /* the files whose later changes clash with undoing it */
};

/*
 * Brings back a version; with 0, the file as it was before its last change or deletion. For a
 * folder, brings back all that the last removal in it took, or the one that ended with that
 * version.
 */
gboolean history_restore(const struct tree_call *call, const char *path, gint64 version,
                         struct restore_told *told, GError **error);

/*
 * The last removal below `folder` in the first `end` of a folder's `versions`: the deletions that
 * one session made in a row. They are borrowed, and oldest first.
 */
GPtrArray *history_last_removal(const GPtrArray *versions, guint end, const char *folder);

/* Undoes what a session did in this folder, and keeps what others have done since. */
gboolean history_restore_session(const struct tree_call *call, gint64 session,
                                 struct restore_told *told, GError **error);

/*
 * The session with this BATONFS_SESSION name or client's id, else with this ID as the log shows it;
 * or 0. Where a session is named "3", the one with that ID is "id:3".
 */
gint64 tree_find_session(struct tree *tree, const char *name, GError **error);
