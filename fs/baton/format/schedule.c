#include "fs/baton/format/schedule.h"

#include "fs/baton/format/path_glob.h"

static guint8 *cell(const struct schedule *schedule, guint8 *table, guint task, guint other)
{
    return &table[task * schedule->count + other];
}

gboolean schedule_needs(const struct schedule *schedule, guint task, guint other)
{
    return *cell(schedule, schedule->needs, task, other);
}

gboolean schedule_follows(const struct schedule *schedule, guint task, guint other)
{
    return *cell(schedule, schedule->follows, task, other);
}

gboolean schedule_is_next(const struct schedule *schedule, guint task, guint other)
{
    for (guint i = 0; schedule_needs(schedule, task, other) && i < schedule->count; i++)
        if (i != task && i != other && schedule_follows(schedule, task, i) &&
            schedule_follows(schedule, i, other))
            return FALSE;
    return schedule_needs(schedule, task, other);
}

static gboolean touches(const char *pattern, const GPtrArray *patterns)
{
    for (guint i = 0; i < patterns->len; i++)
        if (path_glob_overlaps(pattern, patterns->pdata[i]))
            return TRUE;
    return FALSE;
}

static gboolean write_alike(const struct task *task, const struct task *other)
{
    for (guint i = 0; i < task->writes->len; i++)
        if (touches(task->writes->pdata[i], other->writes))
            return TRUE;
    return FALSE;
}

/* Two tasks that both read and write a file are no cycle: they take turns, in the plan's order. */
static gboolean reads_from(const struct task *task, const struct task *other,
                           gboolean other_is_later)
{
    for (guint i = 0; i < task->reads->len; i++) {
        const char *file = task->reads->pdata[i];

        if (touches(file, other->writes) &&
            !(other_is_later && touches(file, task->writes) && touches(file, other->reads)))
            return TRUE;
    }
    return FALSE;
}

static void relate(struct schedule *s, GPtrArray *tasks)
{
    for (guint i = 0; i < s->count; i++) {
        for (guint j = 0; j < s->count; j++) {
            *cell(s, s->needs, i, j) =
                i != j && reads_from(tasks->pdata[i], tasks->pdata[j], j > i);
            *cell(s, s->follows, i, j) = *cell(s, s->needs, i, j);
            *cell(s, s->clashes, i, j) = j < i && write_alike(tasks->pdata[i], tasks->pdata[j]);
        }
    }
    for (guint via = 0; via < s->count; via++)
        for (guint i = 0; i < s->count; i++)
            for (guint j = 0; schedule_follows(s, i, via) && j < s->count; j++)
                *cell(s, s->follows, i, j) |= *cell(s, s->follows, via, j);
}

static gboolean fits_in(const struct schedule *s, guint task, guint wave)
{
    for (guint other = 0; other < s->count; other++) {
        if (schedule_needs(s, task, other) && (s->wave[other] == 0 || s->wave[other] == wave))
            return FALSE;
        if (*cell(s, s->clashes, task, other) && s->wave[other] == wave)
            return FALSE;
    }
    return TRUE;
}

static gboolean fill_wave(struct schedule *s, guint wave)
{
    gboolean any = FALSE;

    for (guint task = 0; task < s->count; task++) {
        if (s->wave[task] == 0 && fits_in(s, task, wave)) {
            s->wave[task] = wave;
            any = TRUE;
        }
    }
    return any;
}

struct schedule *schedule_new(const struct plan *plan)
{
    struct schedule *schedule = g_new0(struct schedule, 1);
    gsize count = plan->tasks->len;

    schedule->count = (guint)count;
    schedule->wave = g_new0(guint, count);
    schedule->needs = g_new0(guint8, count * count);
    schedule->follows = g_new0(guint8, count * count);
    schedule->clashes = g_new0(guint8, count * count);
    relate(schedule, plan->tasks);
    while (fill_wave(schedule, schedule->waves + 1))
        schedule->waves++;
    return schedule;
}

void schedule_free(struct schedule *schedule)
{
    g_free(schedule->wave);
    g_free(schedule->needs);
    g_free(schedule->follows);
    g_free(schedule->clashes);
    g_free(schedule);
}
