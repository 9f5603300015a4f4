/* Times as generated text shows them: absolute and local, so bytes do not change with the clock. */
#pragma once

#include <glib.h>

#define TIME_FOR_PEOPLE "%F %H:%M"
#define TIME_FOR_DATES "%F"
#define TIME_FOR_NAMES "%F_%H%M%S"

/* `format` is for g_date_time_format(). */
char *time_text(gint64 time, const char *format);

/* The time that `text` starts with, as TIME_FOR_PEOPLE or TIME_FOR_DATES has it; else 0. */
gint64 time_from_text(const char *text);
