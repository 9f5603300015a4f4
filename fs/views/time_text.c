#include "fs/views/time_text.h"

#include "store/base/limits.h"

char *time_text(gint64 time, const char *format)
{
    g_autoptr(GDateTime) local = g_date_time_new_from_unix_local(time / SECOND);

    return g_date_time_format(local, format);
}
