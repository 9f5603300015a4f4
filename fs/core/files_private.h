/* What files.c, files_move.c and long_move.c share. */
#pragma once

#include "fs/core/files.h"

gboolean files_touch_parent(const struct tree_call *call, const char *path, GError **error);

/* Deletes the entry and records no version. */
gboolean files_unlink(const struct tree_call *call, const struct db_entry *entry, GError **error);

/* Of `version`, takes the action, the content and the other path. */
gboolean files_add_version(const struct tree_call *call, const struct db_entry *entry,
                           struct db_version version, GError **error);

/* files_save() for an entry that has been classified anew already. */
gboolean files_save_as_was(const struct tree_call *call, struct db_entry *entry,
                           enum entry_role was, GError **error);

/* These move an entry to a free path: with all that is below it, and without touching its folders.
 */
gboolean files_move_now(const struct tree_call *call, struct db_entry *entry, const char *to,
                        GError **error);
gboolean files_move_alone(const struct tree_call *call, struct db_entry *entry, const char *to,
                          GError **error);
