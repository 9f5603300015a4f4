/* .baton/history/: a folder for each path that has versions, and a file for each version. */
#pragma once

#include "fs/core/rules.h"

/* `rest` is what follows the view's name in `path`. */
gboolean history_look(const struct tree_call *call, const char *path, const char *rest,
                      struct item *item, GError **error);
gboolean history_list(const struct tree_call *call, const char *path, const char *rest,
                      GPtrArray *names, GError **error);
