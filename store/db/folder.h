/* The folders that are or were mounted. */
#pragma once

#include "store/db/db.h"

enum folder_kind {
    FOLDER_HANDOFFS,
    FOLDER_MEMORY,
};

struct db_folder {
    gint64 id;
    char *path; /* real and absolute */
    enum folder_kind kind;
    gboolean paused; /* unmounted by name, until the next `batonfs mount` */
};

/* Every folder, by path. The array owns its struct db_folder. */
GPtrArray *db_folder_list(struct db *db, GError **error);

/* The id of the folder at `path`, which is added if new. EINVAL if it is of the other kind. */
gint64 db_folder_ensure(struct db *db, const char *path, enum folder_kind kind, GError **error);

/* Follows a rename. A folder that had the new path before keeps its records under another. */
gboolean db_folder_move(struct db *db, gint64 id, const char *path, GError **error);

gboolean db_folder_set_paused(struct db *db, gint64 id, gboolean paused, GError **error);

/* Sets `*id` to 0 if no folder has this path. */
gboolean db_folder_find(struct db *db, const char *path, gint64 *id, GError **error);

/* Whether the store's file was made after the folder's last version, as when a backup is put back.
 */
gboolean db_folder_is_from_backup(struct db *db, gint64 id, gboolean *is, GError **error);

/*
 * The memory folders that projects' own settings name: a table that owns its strings, from the
 * folder that has the settings to the path. Setting a NULL path removes one.
 */
GHashTable *db_folder_list_named(struct db *db, GError **error);
gboolean db_folder_set_named(struct db *db, const char *project, const char *path, GError **error);
