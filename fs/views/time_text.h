/* Times as generated text shows them: absolute and local, so bytes do not change with the clock. */
#pragma once

#include <glib.h>

#define TIME_FOR_PEOPLE "%F %H:%M"
#define TIME_FOR_NAMES "%F_%H%M%S"

/* `format` is for g_date_time_format(). */
char *time_text(gint64 time, const char *format);
