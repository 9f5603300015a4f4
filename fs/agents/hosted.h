/*
 * Sessions that share one process: those of Codex's daemon, and of `opencode serve`.
 *
 * Whose request is it? A hook and a command carry their session's id. What the server does itself,
 * or through a helper, is done for the session that last announced the use of a mounted file, among
 * those in the folder if that is known.
 *
 * What does a session live in? In its terminal's process if that can be told, so that it ends at
 * /quit and /new as any agent's does. Else in a part of the server, which no other session has.
 */
#pragma once

#include "fs/agents/running.h"

struct hosted;

struct hosted *hosted_new(void);
void hosted_free(struct hosted *hosted);

/*
 * Sets the id, the folder, the owner and the start of `server`, for one of its sessions. `id` is
 * what the clues say, or NULL. Can block, and is safe on several threads at once.
 */
void hosted_place(struct hosted *hosted, struct agent *server, const char *id,
                  const struct clues *clues);
