/*
 * .baton/review.md and `batonfs review`. Through a memory folder it is about that folder, and else
 * about the memory of the caller's project. It counts as no read, and takes no handoff.
 */
#pragma once

#include "fs/core/rules.h"
#include "fs/review/format/review.h"

#define REVIEW_PATH BATON "/review.md"

ask_func review_ask;

/* After a tree_prefetch() of REVIEW_PATH. ENOENT if there is no folder to be about. */
struct review *review_gather(const struct tree_call *call, GError **error);

GBytes *review_view(const struct tree_call *call, GError **error);
