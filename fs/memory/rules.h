/* The rules for a memory folder: which names are pages, which are topics, and what is neither. */
#pragma once

#include "fs/core/feature.h"

extern const struct feature memory_feature;
