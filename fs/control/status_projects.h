/*
 * The "projects" of `batonfs status`, in order of their names. The server counts handoffs and
 * memory into them, and the subcommand the agents that it finds running.
 */
#pragma once

#include "fs/control/wire.h"
#include "store/git/checkout.h"

struct status_counts {
    gint64 pending, taken, oldest, live;
    gint64 lines, lines_loaded; /* of the memory; 0 if none is known */
};

/* A checkout with only a name stands for handoffs that have none. */
void status_projects_add(json_t *projects, const struct checkout *checkout,
                         const struct status_counts *counts);
