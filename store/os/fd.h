/* File descriptors, of the kinds that only Linux has too, and their names in /proc. */
#pragma once

#include <fcntl.h>
#include <glib.h>
#include <signal.h>

/* A descriptor that is closed with its scope, or -1. */
typedef int Fd;
void fd_close(int fd);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Fd, fd_close, -1)

/* A name for what `fd` is open on, that leads there even if a mount covers it. */
char *fd_path(int fd);

/* The real path that it has now, or NULL. */
char *fd_target(int fd);

/* The name of another process's descriptor, which is a link to its real path. */
char *fd_path_of(pid_t pid, int fd);

/* As openat(), for a descriptor that only names the file: it needs no permission to read. */
int fd_pin(int folder, const char *path, int flags);

/* A new file that has no name and is on no disk, or -1. */
int fd_new_in_memory(void);

/* Closes all but the standard three and these two. */
void fd_close_others(int keep, int keep_too);

/* The process at the other end of a socket. FALSE if it is another user's. */
gboolean fd_own_peer(int socket, pid_t *pid);

/* A descriptor that can be read while one of these blocked signals is pending, or -1. */
int fd_for_signals(const sigset_t *set);

/* Takes one of them. 0 if none is pending. */
int fd_next_signal(int fd);
