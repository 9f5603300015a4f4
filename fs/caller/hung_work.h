/*
 * What the workers are busy with, and since when. A thread that is stuck in the kernel cannot be
 * stopped, so the way not to wait again, and not to lose another thread, is not to ask again.
 *
 * A subject is a path or a process key. All calls are safe from any thread.
 */
#pragma once

#include <glib.h>

struct stalls;
struct stall;

struct stalls *stalls_new(void);

/* Work that has not ended may still call stalls_leave() afterwards. */
void stalls_free(struct stalls *stalls);

/* `since` is a time of g_get_monotonic_time(). */
struct stall *stalls_enter(struct stalls *stalls, const char *subject, gint64 since);
void stalls_leave(struct stall *stall);

/*
 * Whether work on `subject`, or on a path above it, has already taken `milliseconds`. Also TRUE if
 * so much other work has that no more threads should be risked.
 */
gboolean stalls_include(struct stalls *stalls, const char *subject, guint milliseconds);
