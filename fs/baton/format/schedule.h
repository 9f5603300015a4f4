/* The order of a plan's tasks: who waits for whom, the waves, and the cycles that have none. */
#pragma once

#include "fs/baton/format/plan.h"

struct schedule {
    guint count;
    guint waves;
    guint *wave; /* of each task, from 1; 0 if it is in a cycle or waits for one */

    /* count × count; use the functions below. */
    guint8 *needs, *follows, *clashes;
};

struct schedule *schedule_new(const struct plan *plan);
void schedule_free(struct schedule *schedule);

/* `other` writes what `task` reads. */
gboolean schedule_needs(const struct schedule *schedule, guint task, guint other);

/* The same, through any number of tasks between. A task in a cycle follows itself. */
gboolean schedule_follows(const struct schedule *schedule, guint task, guint other);

/* Whether it follows `other` with no third task between them. */
gboolean schedule_is_next(const struct schedule *schedule, guint task, guint other);

typedef struct schedule Schedule;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)
