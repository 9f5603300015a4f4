/* From a title to a name. Any bytes are allowed. */
#pragma once

#include <glib.h>

/* Equal for titles that differ only in dates, times, letter case and punctuation. */
char *slug_title_key(const char *title);

/*
 * The title for a file name: its letters and digits in any script, in lower case, joined by '-',
 * without dates and times, in at most 60 bytes. "handoff" if that leaves nothing.
 */
char *slug_from_title(const char *title);
