#include "store/text/time_text.h"

#include "store/base/limits.h"

/* The zone can change under a running server, and each look at it costs a system call. */
static void follow_zone(void)
{
    static _Thread_local time_t looked;
    time_t now = time(NULL);

    if (now != looked)
        tzset();
    looked = now;
}

char *time_text(gint64 time, const char *format)
{
    /* GLib would read the zone's file anew each time. */
    time_t seconds = time / SECOND;
    struct tm fields = {0};

    follow_zone();
    localtime_r(&seconds, &fields);

    g_autoptr(GTimeZone) zone = g_time_zone_new_offset((gint32)fields.tm_gmtoff);
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(seconds);
    g_autoptr(GDateTime) local = g_date_time_to_timezone(utc, zone);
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
