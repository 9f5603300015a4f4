/* Which of the names on the disk are taken in, and in which order. */
#pragma once

#include "fs/core/tree.h"

enum tree_admission {
    TREE_ADMIT,
    TREE_IGNORE, /* see tree_ignores() */
    TREE_REFUSE, /* the mount would hide it; the error says why */
};

/* Whether it stays on the disk, unseen while mounted: among handoffs, a link named latest.md. */
gboolean tree_ignores(enum folder_kind kind, const char *path, guint32 mode);

enum tree_admission tree_admit(const struct tree_folder *folder, const char *path, guint32 mode,
                               GError **error);

/* A page's deletion drops its notes, so it must precede a write that has taken them over. */
gboolean tree_deletion_comes_first(const char *path);
