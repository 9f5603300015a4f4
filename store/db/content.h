/*
 * The bytes of files. A content never changes, and its id is not used again unless its transaction
 * was rolled back; see db_rollbacks().
 */
#pragma once

#include "store/db/db.h"

/*
 * Stores `bytes`, as a difference from the content `like` (or 0) where that is smaller. Returns
 * `like` itself if the bytes are equal, and 0 on failure.
 */
gint64 db_content_put(struct db *db, GBytes *bytes, gint64 like, GError **error);

/*
 * Stores the content `base` (or 0) followed by `more`, at the cost of `more` alone. So a large
 * text can be stored a piece at a time. ENOENT if `base` has been collected.
 */
gint64 db_content_extend(struct db *db, gint64 base, GBytes *more, GError **error);

/*
 * The last contents of DB_CONTENT_LARGE bytes or more that were used, or named here, are kept in
 * memory. Getting one, or putting the same bytes, costs next to nothing until db_content_release().
 */
#define DB_CONTENT_LARGE ((gsize)2 << 20)
void db_content_hold(struct db *db, gint64 id, GBytes *bytes);
void db_content_release(struct db *db);

/* Content 0 is empty. ENOENT if it has been collected. */
GBytes *db_content_get(struct db *db, gint64 id, GError **error);

/* The same for its first `limit` bytes, at the cost of those alone if it is large. */
GBytes *db_content_get_start(struct db *db, gint64 id, gsize limit, GError **error);

/*
 * Deletes some of the contents that no record refers to, from the id `*next` down, and sets that to
 * where to go on, or 0. One that is the base of another stays. If `thoroughly`, it stays only if
 * the other has all of its bytes.
 */
gboolean db_content_collect(struct db *db, gint64 *next, gboolean thoroughly, GError **error);
