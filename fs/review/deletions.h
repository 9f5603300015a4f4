/* The part of a review that tells what the last week deleted, and how to bring it back. */
#pragma once

#include "fs/core/rules.h"
#include "fs/review/format/review.h"

/* The review's folder need not be there any more. Its `topics` must have been counted. */
gboolean deletions_report(const struct tree_call *call, struct review *review, GError **error);
