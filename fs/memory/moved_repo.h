/*
 * Which repository a memory folder serves. A client names the folder after the repository's path,
 * so a move orphans the memory, and a stranger at the old path inherits it.
 */
#pragma once

#include "fs/core/rules.h"

/*
 * When a repository first uses its folder: if it has moved and the folder is new, copies its memory
 * over; if another repository had the path before, has the index say so. Logs its failure.
 */
void moved_repo_on_first_use(const struct tree_call *call);

/* Adds a sentence to `sentences` if the paths of two projects give this one folder. */
gboolean moved_repo_report_collision(const struct tree_call *call, GPtrArray *sentences,
                                     GError **error);
