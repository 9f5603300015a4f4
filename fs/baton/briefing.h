/*
 * What a client that knows nothing of the memory folder is told as a conversation starts: where to
 * hand off and to remember, and the front page of MEMORY.md.
 */
#pragma once

#include "fs/core/feature.h"

extern const struct feature briefing_feature;
