/* One writer for each file. A claim lasts until it is released, or its session ends or idles. */
#pragma once

#include "fs/core/rules.h"

/* The caller's session is not idle. */
gboolean claims_renew(struct tree *tree, const struct caller *caller, gint64 now, GError **error);

/* Sets `*refusal` to a sentence that names the owner if another session has claimed the file. */
gboolean claims_guard(const struct tree_call *call, const char *file, char **refusal,
                      GError **error);

/* Deletes those that have lapsed. */
gboolean claims_prune(struct tree *tree, gint64 now, GError **error);
