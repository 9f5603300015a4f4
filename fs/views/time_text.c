#include "fs/views/time_text.h"

#include "store/base/limits.h"

char *time_text(gint64 time, const char *format)
{
    g_autoptr(GDateTime) local = g_date_time_new_from_unix_local(time / SECOND);

    return g_date_time_format(local, format);
}

gint64 time_from_text(const char *text)
{
    gboolean has_time = strnlen(text, 16) == 16 && text[10] == ' ' && text[13] == ':';
    g_autofree char *iso = g_strdup_printf("%.10sT%.5s:00", text, has_time ? text + 11 : "00:00");
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(iso, zone);
    gint64 seconds = time ? g_date_time_to_unix(time) : 0;

    return seconds > 0 && seconds < G_MAXINT64 / SECOND ? seconds * SECOND : 0;
}
