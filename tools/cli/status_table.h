/* The table of `batonfs status`: what is pending, running and loaded in each project. */
#pragma once

#include "tools/cli/command.h"

/*
 * Counts the running agents into a status's "projects", and keeps those that have handoffs pending,
 * an agent at work, or more memory than loads.
 */
void status_table_complete(struct paths *paths, json_t *projects);

void status_table_print(const json_t *projects);
