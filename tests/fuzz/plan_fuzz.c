/* Every task comes after those that it needs, or else follows a cycle. */
#include "fs/baton/format/schedule.h"
#include "fs/baton/format/waves.h"
#include "fuzz.h"

void fuzz_one(GBytes *input)
{
    g_autoptr(Plan) plan = plan_parse(input, "/root");
    g_autoptr(Schedule) schedule = schedule_new(plan);
    g_autoptr(GBytes) waves = waves_render(plan, "app");

    fuzz_assert_utf8(waves);
    for (guint task = 0; task < schedule->count; task++) {
        gboolean follows_cycle = FALSE;

        for (guint other = 0; other < schedule->count; other++) {
            if (schedule->wave[task] && schedule_needs(schedule, task, other))
                g_assert_true(schedule->wave[other] &&
                              schedule->wave[other] < schedule->wave[task]);
            follows_cycle |=
                schedule_follows(schedule, task, other) && schedule_follows(schedule, other, other);
        }
        g_assert_cmpint(schedule->wave[task] == 0, ==, follows_cycle);
    }
}
