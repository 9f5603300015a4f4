/* Checkpoints as their readers are shown them. The views in .baton/ are in rules.h. */
#pragma once

#include "fs/baton/checkpoints.h"

enum checkpoint_form {
    CHECKPOINT_JSON,
    CHECKPOINT_MARKDOWN,
    CHECKPOINT_FOR_HOOK, /* without the summary, which its own session has */
    CHECKPOINT_BRIEF,
};

/* One that has not looked at the worktree shows that as the caller's last query found it. */
GBytes *checkpoint_show(const struct tree_call *call, const struct db_checkpoint *checkpoint,
                        enum checkpoint_form form, GError **error);
