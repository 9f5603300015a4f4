/* waves.md: a plan's tasks in the order in which they can be done, and by whom. */
#pragma once

#include "fs/baton/format/plan.h"

GBytes *waves_render(const struct plan *plan, const char *project);
