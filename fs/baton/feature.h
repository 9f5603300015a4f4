/* What .baton adds to latest.md, and does as sessions come and go. */
#pragma once

#include "fs/core/feature.h"

/* Every feature, for tree_new(). This is the last of them, and uses all the others. */
extern const struct feature *const all_features[];
