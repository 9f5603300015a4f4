/* The bytes of files. A content never changes, and its id is never used again. */
#pragma once

#include "store/db/db.h"

/*
 * Stores `bytes`, as a difference from the content `like` (or 0) where that is smaller. Returns
 * `like` itself if the bytes are equal, and 0 on failure.
 */
gint64 db_content_put(struct db *db, GBytes *bytes, gint64 like, GError **error);

/* Content 0 is empty. ENOENT if it has been collected. */
GBytes *db_content_get(struct db *db, gint64 id, GError **error);

/* Deletes the contents that no record refers to. */
gboolean db_content_collect(struct db *db, GError **error);
