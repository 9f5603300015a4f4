/* The part of a review that reads every note: the files that are gone, and the duplicates. */
#pragma once

#include "fs/core/rules.h"
#include "fs/review/format/review.h"

/* `call` is in the memory folder. This only loads the notes, and leaves the rest to the worker. */
gboolean study_ask(const struct tree_call *call, struct repo_query *repo_query, GError **error);

/* Adds what was found. For a caller in no project, who has no worker, it is found here. */
gboolean study_report(const struct tree_call *call, struct review *review, GError **error);
