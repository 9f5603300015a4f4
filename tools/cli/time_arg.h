/* From what a user calls a time to that time. */
#pragma once

#include "store/base/error.h"

/*
 * An age such as "2h" or "3 days ago"; "today" or "yesterday"; or a date, a time of today or both,
 * as in ISO 8601. Without a zone it is local. The result is never before 1970.
 */
gboolean time_arg_parse(const char *word, gint64 now, gint64 *time, GError **error);
