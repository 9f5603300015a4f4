/* Giving handoffs a project, and taking in handoffs from elsewhere. Each is one transaction. */
#pragma once

#include "fs/core/tree.h"

/* Makes it as if it had been written in `checkout`. Its text, its mtime and its author stay. */
gboolean tree_assign(const struct tree_call *call, const char *path,
                     const struct checkout *checkout, GError **error);

struct imported_handoff {
    const char *source; /* the path that it had, which gives its name and whether it is pending */
    GBytes *text;
    gint64 mtime;
    const struct checkout *checkout; /* or NULL for no project */
};

/*
 * Returns its path in the folder, which was free. If a handoff has this very text already, that
 * one's path is returned, nothing changes, and `*is_new` is FALSE.
 */
char *tree_take_in(const struct tree_call *call, const struct imported_handoff *imported,
                   gboolean *is_new, GError **error);
