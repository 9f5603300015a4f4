/*
 * What a client that knows nothing of the memory folder is told as a conversation starts: where to
 * hand off and to remember, and the front page of MEMORY.md. That page counts as read by its
 * session, and so does a note that its hook says it has read, since its own opens may be only
 * looks.
 */
#pragma once

#include "fs/core/feature.h"

extern const struct feature briefing_feature;
