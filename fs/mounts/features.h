/* Every feature, for tree_new(). */
#pragma once

#include "fs/core/feature.h"

extern const struct feature *const all_features[];
