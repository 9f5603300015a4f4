/*
 * Comparing a plain copy with the store, byte for byte, where a mirror trusts signatures. It reads
 * both and changes neither, so it can run beside a server. Blocks.
 */
#pragma once

#include "store/db/folder.h"

enum verify_verdict {
    VERIFY_ALIKE,
    VERIFY_BEHIND,  /* the store has a change that is yet to be copied */
    VERIFY_CHANGED, /* the disk has one that is yet to be taken in */
    VERIFY_ROTTEN,  /* the bytes differ, and nothing says that either side was written */
    VERIFY_VERDICTS,
};

struct verify {
    struct db *db;
    gint64 folder;
    enum folder_kind kind;
    int root; /* the plain folder */
};

/* The paths that the disk or the store has, sorted, as an array that owns them. */
GPtrArray *verify_list(const struct verify *verify, GError **error);

/* Beside a server, a difference may be one that it is about to settle. */
gboolean verify_path(const struct verify *verify, const char *path, enum verify_verdict *verdict,
                     GError **error);
