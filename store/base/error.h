/*
 * The one way to report a failure.
 *
 * A function that can fail takes a GError ** last and returns FALSE, NULL or 0. The error's code
 * is an errno, which is what a caller of the mount is told. Its message says what failed on what,
 * and is what a user of a subcommand or a reader of the log is told. It never holds file content.
 */
#pragma once

#include <errno.h>
#include <glib.h>

#define BATON_ERROR baton_error_quark()
GQuark baton_error_quark(void);

void error_set(GError **error, int code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Takes the code from errno, and ends the message with errno's text. */
void error_set_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same as expressions that are FALSE, for `return failure(...)`. */
#define failure(...) (error_set(__VA_ARGS__), FALSE)
#define failure_errno(...) (error_set_errno(__VA_ARGS__), FALSE)

/* For a refusal that `code` describes well enough: "PATH: Is a directory". */
static inline gboolean failure_on(GError **error, int code, const char *path)
{
    return failure(error, code, "%s: %s", path, g_strerror(code));
}
