/* What a session or a process last saw of a file, which its next write is a change to. */
#pragma once

#include "store/db/db.h"

struct db_base {
    gint64 content; /* 0 if there is no base */
    gint64 version; /* changes after this one are not in the content */
    gint64 time;
    gboolean was_read; /* else written */
};

gboolean db_base_get(struct db *db, gint64 folder, const char *path, const char *holder,
                     struct db_base *base, GError **error);
gboolean db_base_put(struct db *db, gint64 folder, const char *path, const char *holder,
                     const struct db_base *base, GError **error);

/* The holders of all bases, as strings. */
GPtrArray *db_base_holders(struct db *db, GError **error);

/* Deletes the bases of `holder`, or of all holders if NULL, that were taken before `time`. */
gboolean db_base_prune(struct db *db, const char *holder, gint64 time, GError **error);

/* Deletes all bases of the path, and of what is generated, which may quote it. */
gboolean db_base_forget(struct db *db, gint64 folder, const char *path, GError **error);
