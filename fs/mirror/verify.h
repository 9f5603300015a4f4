/*
 * Comparing a plain copy with the store, byte for byte, where a mirror trusts signatures. It reads
 * both and changes neither, so it can run beside a server. Blocks.
 */
#pragma once

#include "store/db/folder.h"

enum audit_verdict {
    AUDIT_ALIKE,
    AUDIT_BEHIND,  /* the store has a change that is yet to be copied */
    AUDIT_CHANGED, /* the disk has one that is yet to be taken in */
    AUDIT_ROTTEN,  /* the bytes differ, and nothing says that either side was written */
    AUDIT_VERDICTS,
};

struct audit {
    struct db *db;
    gint64 folder;
    enum folder_kind kind;
    int root; /* the plain folder */
};

/* The paths that the disk or the store has, sorted, as an array that owns them. */
GPtrArray *audit_list(const struct audit *audit, GError **error);

/* Beside a server, a difference may be one that it is about to settle. */
gboolean audit_path(const struct audit *audit, const char *path, enum audit_verdict *verdict,
                    GError **error);
