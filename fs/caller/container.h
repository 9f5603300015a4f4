/*
 * The project of a caller whose mounts may not be ours, as in a container.
 *
 * A folder that was bound into it is the checkout that it is here, whatever its path there. One
 * that only the container has is never taken for what we have at the same path.
 */
#pragma once

#include "fs/caller/project_finder.h"

/* As project_finder_find(), for a real path of the process's and namespace_our_path() of that. */
struct checkout *container_find_checkout(const struct project_finder *project_finder, pid_t pid,
                                         const char *folder, const char *ours);
