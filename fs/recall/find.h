/* The excerpts that an event calls for, best first, whether or not they have been given. */
#pragma once

#include "fs/core/rules.h"
#include "fs/recall/excerpt.h"
#include "fs/recall/naming.h"

GPtrArray *find_for_prompt(const struct tree_call *call, const char *prompt, GError **error);
GPtrArray *find_for_file(const struct tree_call *call, const struct named_file *file,
                         GError **error);
