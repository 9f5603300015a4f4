/* How a handoff's name tells its state. */
#pragma once

#include <glib.h>

#define HANDOFF_PENDING_ENDING ".md"
#define HANDOFF_CONSUMED_ENDING "_done.md"

/* Whether the name ends as a closed handoff's does, ours or another template's, in any case. */
gboolean handoff_ends_consumed(const char *path);

/* Where that ending starts in the path of a Markdown file, or else its ".md". */
const char *handoff_ending(const char *path);
