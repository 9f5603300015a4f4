/* Checkpoints as their readers are shown them. The views in .baton/ are in rules.h. */
#pragma once

#include "fs/baton/checkpoints.h"

enum wip_form {
    WIP_JSON,
    WIP_MARKDOWN,
    WIP_FOR_HOOK, /* without the summary, which its own session has */
    WIP_BRIEF,
};

/* One that has not looked at the worktree shows that as the caller's last inquiry found it. */
GBytes *wip_show(const struct tree_call *call, const struct db_checkpoint *checkpoint,
                 enum wip_form form, GError **error);
