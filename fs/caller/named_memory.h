/*
 * The memory folder that a user has named for one project, in its .claude/settings.local.json.
 *
 * The folder will be mounted over and copied, so only the user's own word counts. A file that git
 * tracks came with the repository, and is passed over, as is one that belongs to someone else.
 */
#pragma once

#include "store/git/checkout.h"

/*
 * Sets the checkout's `named_memory` and `named_in`, for a process that works in `folder`. Can
 * block.
 */
void named_memory_find(struct checkout *checkout, const char *folder,
                       struct file_stamps *file_stamps);
