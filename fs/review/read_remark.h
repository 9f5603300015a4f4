/*
 * When an agent reads a note of its project, tells it which of the files named there are gone. A
 * note's bytes never change for that, so it goes through the hook, once in a conversation.
 */
#pragma once

#include "fs/core/feature.h"

extern const struct feature read_remark_feature;
