/* The agents that this user is running now. No process's environment is read. */
#pragma once

#include "fs/config/paths.h"

/* The struct checkout of each one that is in a project, as an array that owns them. */
GPtrArray *running_agents_checkouts(struct paths *paths);
