/* A plan: tasks under "## Task: title", with the files that each reads and writes. */
#pragma once

#include <glib.h>

/* Past these, the plan is only read in part: ordering it would hold up other callers. */
#define TASKS_MAX 200
#define TASKS_MAX_FILES 1000

struct task {
    char *title;
    GPtrArray *reads, *writes; /* as path_glob.h has them */
    char *concern;             /* folded, or NULL */
    guint boxes, ticked;
};

struct task_plan {
    GPtrArray *tasks;            /* struct task */
    GPtrArray *reviews, *styles; /* the first word of each "review:" and "style:", folded */
    gboolean is_cut;
};

/* Reads any bytes. Absolute paths below `root` are made relative. */
struct task_plan *tasks_parse(GBytes *content, const char *root);
void tasks_free(struct task_plan *plan);

typedef struct task_plan TaskPlan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TaskPlan, tasks_free)
