/* Running what can block away from the event loop, which is GLib's default main context. */
#pragma once

#include <glib.h>

typedef void (*worker_func)(gpointer data);

/* Calls `work` on a thread of its own, so a stuck job delays no other, then `done` on the loop. */
void worker_start(worker_func work, worker_func done, gpointer data);

/* Calls `done` on the loop's next turn, so that what is waiting there is served meanwhile. */
void worker_defer(worker_func done, gpointer data);

/*
 * Calls `work` on another thread and waits for it. If it is not done in time, returns FALSE and
 * gives `data` up: `abandon` frees it whenever the work ends.
 */
gboolean worker_wait(worker_func work, GDestroyNotify abandon, gpointer data, guint milliseconds);
