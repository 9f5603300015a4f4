/*
 * The memory for all projects reaches a session as a part of latest.md: where to save such memory,
 * and as much of its index as that part has room for. While the index is empty, nothing is said.
 */
#pragma once

#include "fs/core/rules.h"
#include "fs/handoffs/format/latest.h"

gboolean global_tell(const struct tree_call *call, struct latest_part *part, GError **error);
