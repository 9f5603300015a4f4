/* Tells, of each result from the caller's own memory, which of the files that it names are gone. */
#pragma once

#include "fs/core/tree.h"
#include "fs/history/search_results.h"

/* The caller has a project. */
gboolean search_remarks_ask(struct tree *tree, const struct caller *caller,
                            const struct search_results *results, struct repo_query *repo_query,
                            GError **error);

/* `repo_query` may be NULL. */
void search_remarks_add(struct search_results *results, const struct repo_query *repo_query);
