/* Reading and rewriting a file of the user's, so that its links, its mode and its owner stay. */
#pragma once

#include "store/base/error.h"

/* Empty if there is no such file, and then `*exists` is FALSE. Refuses what is not 8-bit text. */
GString *user_file_read(const char *path, gboolean *exists, GError **error);

/* The path that a symbolic link names, which may be another link or nothing. NULL if it is none. */
char *user_file_link_target(const char *path);

/* The folders that user_file_write() would have to make, deepest first. */
char **user_file_missing_folders(const char *path);

/* Both act on what a symbolic link leads to, and leave the link. */
gboolean user_file_write(const char *path, const GString *content, GError **error);
gboolean user_file_remove(const char *path, GError **error);
