#include "store/base/error.h"

/* Not G_DEFINE_QUARK, whose cache is a data race between workers. */
GQuark baton_error_quark(void)
{
    return g_quark_from_static_string("baton_error");
}

void error_set(GError **error, int code, const char *format, ...)
{
    va_list args;

    if (!error)
        return;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(BATON_ERROR, code, format, args));
    va_end(args);
}

void error_set_errno(GError **error, const char *format, ...)
{
    int code = errno;
    va_list args;

    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);
    error_set(error, code, "%s: %s", what, g_strerror(code));
}
