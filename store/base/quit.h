/* Ending a process that may have workers. */
#pragma once

#include <glib.h>

/*
 * Like exit(), but runs no exit handlers and flushes no streams. The handlers of the libraries
 * under libgit2 free what a worker uses until its very end, and a worker cannot be joined first:
 * it may be stuck on a filesystem that hangs.
 */
G_NORETURN void quit(int status);
