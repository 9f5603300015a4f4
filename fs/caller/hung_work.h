/*
 * What the workers are busy with, and since when. A thread that is stuck in the kernel cannot be
 * stopped, so the way not to wait again, and not to lose another thread, is not to ask again.
 *
 * A subject is a path or a process key. All calls are safe from any thread.
 */
#pragma once

#include <glib.h>

struct hung_work;
struct work_under_way;

struct hung_work *hung_work_new(void);

/* Work that has not ended may still call hung_work_leave() afterwards. */
void hung_work_free(struct hung_work *hung_work);

/* `since` is a time of g_get_monotonic_time(). */
struct work_under_way *hung_work_enter(struct hung_work *hung_work, const char *subject,
                                       gint64 since);
void hung_work_leave(struct work_under_way *under_way);

/*
 * Whether work on `subject`, or on a path above it, has already taken `milliseconds`. Also TRUE if
 * so much other work has that no more threads should be risked.
 */
gboolean hung_work_include(struct hung_work *hung_work, const char *subject, guint milliseconds);
