/* The table of `batonfs status`: what is pending, running and loaded in each project. */
#pragma once

#include "tools/cli/command.h"

/* The projects that have handoffs pending, an agent at work, or more memory than loads. */
GPtrArray *status_table_new(struct paths *paths, const json_t *survey);

void status_table_print(GPtrArray *projects);
json_t *status_table_as_json(GPtrArray *projects);
