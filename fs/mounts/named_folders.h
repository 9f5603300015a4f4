/*
 * The memory folders that projects' own settings name, as a table from the folder that has the
 * settings to the absolute path that they give. A table never changes, so a scan can share it.
 *
 * It is learnt from callers, whose projects are being read anyway. To go looking in every project
 * would hang on a disk that is gone. The store keeps it, so those folders are mounted at login.
 */
#pragma once

#include "fs/config/paths.h"
#include "store/db/db.h"
#include "store/git/checkout.h"

/* Replaces `*table` if a caller's checkout says otherwise, and returns whether it did. */
gboolean named_folders_learn(GHashTable **table, struct db *db, const struct paths *paths,
                             const struct checkout *checkout);

/*
 * Why the plain folder at this real path is not served on the word of `project`'s settings, or
 * NULL. An agent can write those, and a mount would copy all that it covers into the store, where
 * search and sync reach it. Reads the folder, so it can block.
 */
char *named_folders_refusal(const struct paths *paths, const char *project, const char *path);
