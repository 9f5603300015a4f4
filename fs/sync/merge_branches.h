/*
 * Joining the machines' branches. A machine takes in all the others before it pushes, so they only
 * part when two push at once. The result depends on the commits alone, so machines that each do
 * this make the very same merge, and need no further one. For a worker.
 */
#pragma once

#include "store/git/sync_repo.h"

/* Sets `*head` to a commit that has every struct sync_repo_tip, or to NULL for no tips. */
gboolean merge_branches(struct sync_repo *sync_repo, GPtrArray *tips, char **head, GError **error);
