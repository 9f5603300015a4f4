/* A plan: tasks under "## Task: title", with the files that each reads and writes. */
#pragma once

#include <glib.h>

/* Past these, the plan is only read in part: ordering it would hold up other callers. */
#define PLAN_MAX_TASKS 200
#define PLAN_MAX_FILES 1000

struct task {
    char *title;
    GPtrArray *reads, *writes; /* as path_glob.h has them */
    char *concern;             /* folded, or NULL */
    guint boxes, ticked;
};

struct plan {
    GPtrArray *tasks;            /* struct task */
    GPtrArray *reviews, *styles; /* the first word of each "review:" and "style:", folded */
    gboolean is_cut;
};

/* Reads any bytes. Absolute paths below `root` are made relative. */
struct plan *plan_parse(GBytes *content, const char *root);
void plan_free(struct plan *plan);

typedef struct plan Plan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)
