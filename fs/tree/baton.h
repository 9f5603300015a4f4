/* The views in .baton/ that have files of their own. Each is one row of the table in baton.c. */
#pragma once

#include "fs/tree/state.h"

/* `path` is the whole path, and `rest` what follows the view's name: "" for the view itself. */
gboolean history_look(const struct tree_call *call, const char *path, const char *rest,
                      struct item *item, GError **error);
gboolean history_list(const struct tree_call *call, const char *path, const char *rest,
                      GPtrArray *names, GError **error);

gboolean search_look(const struct tree_call *call, const char *path, const char *rest,
                     struct item *item, GError **error);

/* A view's folders. They cannot be written, and say so. */
#define BATON_FOLDER_MODE (S_IFDIR | 0555)
#define BATON_FILE_MODE (S_IFREG | 0444)
