/*
 * The personal file that was last made. The kernel asks for its size and then opens it, and making
 * it once serves both, as long as nothing has changed in between.
 */
#pragma once

#include "fs/core/rules.h"

void render_cache_keep(const struct tree_call *call, const char *path, const struct item *item);

/* Fills the item if the cache is of this caller and this path, and still holds. */
gboolean render_cache_recall(const struct tree_call *call, const char *path, struct item *item);

void render_cache_drop(struct tree *tree);
