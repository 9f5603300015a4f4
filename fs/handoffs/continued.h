/* Which of the handoffs that a session took it has worked on. */
#pragma once

#include "fs/core/rules.h"

/* Adds to the query what continued_by_caller() needs to know. The call is in the handoffs folder.
 */
gboolean continued_ask(const struct tree_call *call, struct repo_query *repo_query, GError **error);

/* The task that the caller has continued, as an array that owns its struct db_entry. */
GPtrArray *continued_by_caller(const struct tree_call *call, GError **error);
