/* The project's lessons and decisions, from all the places that hold them. */
#pragma once

#include "fs/baton/format/journal.h"
#include "fs/handoffs/recent.h"

/* `inquiry` (optional) brings the repository's own. */
struct journal *journals_lessons(const struct tree_call *call, const struct repo_query *repo_query,
                                 GError **error);
struct journal *journals_decisions(const struct recent *recent, GError **error);
