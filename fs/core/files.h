/*
 * An ordinary filesystem on the store, with history. The rules for handoffs and memory are built
 * from these steps. All that change anything run inside the caller's transaction.
 */
#pragma once

#include "fs/core/rules.h"
#include "store/db/version.h"

#define FILES_KEEP ((struct tree_attributes){0, TREE_KEEP_MTIME})

/* Sets `*entry` to NULL if there is none. */
gboolean files_find(const struct tree_call *call, const char *path, struct db_entry **entry,
                    GError **error);

/* Fails with ENOENT if there is none. */
struct db_entry *files_require(const struct tree_call *call, const char *path, GError **error);

/* The entry, or a new empty file that is not saved yet. Missing folders above it are made. */
struct db_entry *files_prepare(const struct tree_call *call, const char *path, GError **error);

/*
 * An editor, and mv from another filesystem, replace a file by taking it away and making a new one.
 * Gives such a new, empty entry the text and the author of what it is to replace. Saves nothing.
 */
gboolean files_recall_replaced(const struct tree_call *call, struct db_entry *entry,
                               GError **error);

GBytes *files_read(const struct tree_call *call, const struct db_entry *entry, GError **error);

/* Makes the caller the entry's author, as of now. Saves nothing. */
gboolean files_sign(const struct tree_call *call, struct db_entry *entry, GError **error);

/* Saves the entry with the change made to it, as a version. */
gboolean files_commit(const struct tree_call *call, struct db_entry *entry,
                      const struct tree_change *change, enum version_action action, GError **error);

/* Saves the entry as it is, with no version. */
gboolean files_save(const struct tree_call *call, struct db_entry *entry, GError **error);

/* Adds a version that has the entry's path, content, mode and mtime. */
gboolean files_record(const struct tree_call *call, const struct db_entry *entry,
                      enum version_action action, GError **error);

gboolean files_delete(const struct tree_call *call, const struct db_entry *entry, GError **error);

/* Deletes a file that has been written under another name, and its history if it was temporary. */
gboolean files_discard(const struct tree_call *call, const struct db_entry *entry, GError **error);

/* Gives the entry, and all below it, a new path. What is there is replaced, as by rename(2). */
gboolean files_move(const struct tree_call *call, struct db_entry *entry, const char *to,
                    GError **error);

gboolean files_exchange(const struct tree_call *call, const char *one, const char *other,
                        GError **error);

/* Refuses a path that is too long, too deep or the plain copy's own. */
gboolean files_check_path(const char *path, GError **error);

/* `stem` + `suffix` if that is free, else with "-2", "-3" and so on between them. */
char *files_free_name(const struct tree_call *call, const char *stem, const char *suffix,
                      GError **error);

/* The default rules. */
gboolean files_look(const struct tree_call *call, const char *path, struct item *item,
                    GError **error);
GPtrArray *files_list(const struct tree_call *call, const char *path, GError **error);
gboolean files_create(const struct tree_call *call, const char *path, guint32 mode,
                      const char *target, GError **error);
gboolean files_write(const struct tree_call *call, const char *path,
                     const struct tree_change *change, GError **error);
gboolean files_set_attributes(const struct tree_call *call, const char *path,
                              struct tree_attributes attributes, GError **error);
gboolean files_remove(const struct tree_call *call, const char *path, GError **error);
gboolean files_import(const struct tree_call *call, const struct tree_import *change,
                      GError **error);

/* Renaming `source` over a name that has rules of its own: a write to that name. */
gboolean files_rename_as_write(const struct tree_call *call, const struct db_entry *source,
                               const char *to, GError **error);
