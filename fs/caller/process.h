/* Facts from /proc that are safe to read while the process waits for us. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* Names one process for all time: boot, pid and start time. NULL if there is no such process. */
char *process_key(pid_t pid);

/* Whether the process that has this key is alive, and no zombie. */
gboolean process_is_running(const char *key);

/* The process that a thread belongs to, or 0. */
pid_t process_of_thread(pid_t thread);

/* Whether the thread or process is exiting, or has exited, because of a signal. */
gboolean process_was_killed(pid_t pid);

/* Whether it has a descriptor open for writing on this inode. TRUE if the kernel cannot say. */
gboolean process_is_writing(pid_t pid, guint64 inode);
