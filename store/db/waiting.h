/* Changes that look like an accident, and that sync does not send until the user decides. */
#pragma once

#include "store/db/db.h"

struct db_waiting {
    gint64 folder;
    char *path;
    gint64 base;      /* the older content that the file went back to, or 0 */
    gint64 confirmed; /* 0 while it waits; else the versions up to this id are meant */

    char *folder_path; /* when read */
};

/* An array that owns them, by path. `folder` is 0 for all. */
GPtrArray *db_waiting_list(struct db *db, gint64 folder, GError **error);
gboolean db_waiting_save(struct db *db, const struct db_waiting *waiting, GError **error);
gboolean db_waiting_delete(struct db *db, const struct db_waiting *waiting, GError **error);
gboolean db_waiting_clear(struct db *db, gint64 folder, GError **error);

/* Confirms every change after the version with the id `since`. */
gboolean db_waiting_confirm_since(struct db *db, gint64 since, GError **error);

/* Whether a version of the path, up to the one with the id `until`, has these bytes. */
gboolean db_path_once_held(struct db *db, gint64 folder, const char *path, gint64 until,
                           GBytes *bytes, gboolean *held, GError **error);

/* Whether any of the folder's files was last written between the path's first version and `id`. */
gboolean db_folder_has_newer(struct db *db, gint64 folder, const char *path, gint64 id,
                             gboolean *has, GError **error);
