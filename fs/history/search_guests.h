/* The files outside the store that a search covers: the memory of subagents inside a project. */
#pragma once

#include "fs/history/search.h"

/* Has the query read its project's, for the caller's searches from now on. */
void search_guests_ask(struct caller *caller, struct repo_query *repo_query);

/*
 * A struct search_guest for each that has been read for the caller and is in no attached folder.
 * They borrow from the caller until its next question.
 */
GArray *search_guests_list(const struct tree *tree, struct caller *caller);
