/* A process in a container has its own names for paths and pids. None of this can block. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* The pid that the process knows itself by. */
pid_t namespace_own_pid(pid_t pid);

/* Our path for what is at one of the process's real paths. NULL if only it has that. */
char *namespace_our_path(pid_t pid, const char *path);

/* What to put before one of its paths to reach that from here, while it runs. */
char *namespace_root(pid_t pid);
