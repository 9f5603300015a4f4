/* File descriptors, and the names that /proc has for them. */
#pragma once

#include <glib.h>

/* A descriptor that is closed with its scope, or -1. */
typedef int Fd;
void fd_close(int fd);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Fd, fd_close, -1)

/* A name for what `fd` is open on, that leads there even if a mount covers it. */
char *fd_path(int fd);

/* The real path that it has now, or NULL. */
char *fd_target(int fd);
