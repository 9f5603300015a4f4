/* From what a user calls a file to its path, and its folder in the store. */
#pragma once

#include "fs/config/paths.h"

/*
 * The real path, which need not exist. A link that is in one of the store's folders is that file; a
 * link from elsewhere, or from `.baton`, is followed.
 */
char *path_arg_resolve(const struct paths *paths, const char *file, GError **error);

/* Whether a real path is in one of the store's folders. */
gboolean path_arg_is_stored(const struct paths *paths, const char *path);

/* Makes the folder of the store that has this path, if it was removed. Says whether it did. */
gboolean path_arg_make_folder(const struct paths *paths, const char *path);

/* The same for each folder that the session with this name or ID has removed. */
void path_arg_make_folders_of(struct paths *paths, const char *session);
