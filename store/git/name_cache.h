/*
 * Tracked files by their last name, for a handoff that says "index.ts". For this folder only.
 *
 * Listing a large repository takes far longer than the rest of a session's start, so the listing of
 * the last one is kept until its index changes. Any thread may ask.
 */
#pragma once

#include "store/git/repository.h"

/* An array that owns the tracked paths whose last name is that of `path`; NULL if it is unknown. */
GPtrArray *name_cache_find(struct repository *repository, const char *path);
