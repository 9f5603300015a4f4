/* Where g_message() and g_warning() go. Always to standard error, one safe line each. */
#pragma once

#include "fs/config/paths.h"

/* For a subcommand: only warnings. */
void log_warnings_only(void);

/* For a server: everything, with the time, or with its priority if it goes to the journal. */
void log_everything(void);

/* Where a user should look for what the server logged. */
char *log_describe(const struct paths *paths);

/* Opens the log file for appending, or returns -1. */
int log_open(const struct paths *paths, GError **error);

/* If standard error is the log file and has grown large, moves its text to a file beside it. */
void log_trim(const struct paths *paths);
