/* The project's lessons and decisions, from all the places that hold them. */
#pragma once

#include "fs/handoffs/recent.h"
#include "fs/baton/format/journal.h"

/* `inquiry` (optional) brings the repository's own. */
struct journal *journals_lessons(const struct tree_call *call, const struct inquiry *inquiry,
                                 GError **error);
struct journal *journals_decisions(const struct shelf *shelf, GError **error);
