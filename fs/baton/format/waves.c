#include "fs/baton/format/waves.h"

#include "fs/baton/format/team_advice.h"
#include "store/text/wording.h"

#define MAX_NAMED_TASKS 8

struct waves {
    const struct plan *plan;
    const struct schedule *schedule;
    GString *out;
};

static const struct task *task_at(const struct waves *w, guint index)
{
    return w->plan->tasks->pdata[index];
}

/* A task with no box has passed no gate. */
static gboolean is_done(const struct task *task)
{
    return task->boxes > 0 && task->ticked == task->boxes;
}

static void append_task(const struct waves *w, guint index, gboolean wave_is_open)
{
    const struct task *task = task_at(w, index);
    g_autoptr(GPtrArray) before = g_ptr_array_new();

    g_string_append_printf(w->out, "- %s: ",
                           is_done(task)  ? "done"
                           : wave_is_open ? "ready"
                                          : "waiting");
    wording_name(w->out, task->title);
    if (task->boxes)
        g_string_append_printf(w->out, " (%u of %u ticked", task->ticked, task->boxes);
    else
        g_string_append(w->out, " (add a box to tick");
    if (task->reads->len + task->writes->len == 0)
        g_string_append(w->out, "; names no files, so its order is unknown");
    for (guint other = 0; other < w->schedule->count; other++)
        if (schedule_needs(w->schedule, index, other))
            g_ptr_array_add(before, task_at(w, other)->title);
    if (before->len > 0)
        wording_names(g_string_append(w->out, "; after "), before, before->len, MAX_NAMED_TASKS);
    g_string_append(w->out, ")\n");
}

/* Returns whether all of its tasks are done. */
static gboolean append_wave(const struct waves *w, guint wave, gboolean is_open)
{
    gboolean done = TRUE;

    for (guint i = 0; i < w->schedule->count; i++) {
        if (w->schedule->wave[i] != wave)
            continue;
        append_task(w, i, is_open);
        done &= is_done(task_at(w, i));
    }
    return done;
}

/* Names the cycle that `first` is in, if it is the first of that. */
static void append_cycle(const struct waves *w, guint first)
{
    g_autoptr(GPtrArray) titles = g_ptr_array_new();

    for (guint i = 0; i < w->schedule->count; i++) {
        if (!schedule_follows(w->schedule, first, i) || !schedule_follows(w->schedule, i, first))
            continue;
        if (i < first)
            return;
        g_ptr_array_add(titles, task_at(w, i)->title);
    }
    if (titles->len == 0)
        return;
    wording_names(g_string_append(w->out, "A cycle: "), titles, titles->len, PLAN_MAX_TASKS);
    g_string_append(w->out, ". Each waits for what another of them writes.\n");
}

static void append_unordered(const struct waves *w)
{
    guint first = 0;

    while (first < w->schedule->count && w->schedule->wave[first] != 0)
        first++;
    if (first == w->schedule->count)
        return;
    g_string_append(w->out, "\n## In no wave\n");
    for (guint i = first; i < w->schedule->count; i++)
        append_cycle(w, i);
    append_wave(w, 0, FALSE);
}

GBytes *waves_render(const struct plan *plan, const char *project)
{
    g_autoptr(Schedule) schedule = schedule_new(plan);
    struct waves w = {plan, schedule,
                      g_string_new(schedule->count ? "# Waves for " : "No tasks for ")};
    gboolean is_open = TRUE;

    wording_name(w.out, project);
    if (schedule->count == 0)
        return g_string_free_to_bytes(
            g_string_append(w.out, ". In plan.md each is `## Task: title`, with `files_to_read:`, "
                                   "`files_to_write:` and boxes to tick.\n"));
    g_string_append_c(w.out, '\n');
    if (plan->is_cut)
        g_string_append_printf(
            w.out, "The plan is too long. Only its first %d tasks and %d files count.\n",
            PLAN_MAX_TASKS, PLAN_MAX_FILES);
    for (guint wave = 1; wave <= schedule->waves; wave++) {
        g_string_append_printf(w.out, "\n## Wave %u\n", wave);
        is_open &= append_wave(&w, wave, is_open);
    }
    append_unordered(&w);
    team_advice_append(w.out, plan, schedule);
    return g_string_free_to_bytes(w.out);
}
