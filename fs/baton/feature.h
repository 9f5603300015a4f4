/* What .baton adds to latest.md, and does as sessions come and go. */
#pragma once

#include "fs/core/feature.h"

extern const struct feature baton_feature;
