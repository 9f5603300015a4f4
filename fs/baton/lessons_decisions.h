/* The project's lessons and decisions, from all the places that hold them. */
#pragma once

#include "fs/baton/format/journal.h"
#include "fs/handoffs/recent.h"

/* How the source of a lesson starts that is a topic of the memory folder. */
#define LESSON_FROM_TOPIC "memory: "

/* `query` (optional) brings the repository's own. */
struct journal *lessons_gather(const struct tree_call *call, const struct repo_query *query,
                               GError **error);
struct journal *decisions_gather(const struct recent *recent, GError **error);
