/* Whether a process that says nothing is getting on, and how one keeps itself from staying stopped.
 */
#pragma once

#include <glib.h>
#include <sys/types.h>

enum liveness {
    LIVENESS_STOPPED, /* by a signal */
    LIVENESS_ASLEEP,  /* every thread waits for something other than a disk */
    LIVENESS_WORKING, /* some thread runs, waits for a processor or a disk, or is being debugged */
    LIVENESS_COUNT,
};

/* At this instant. One that is gone counts as asleep. */
enum liveness liveness_of(pid_t pid);

/*
 * Has the kernel send this process SIGCONT after so long, unless it calls this again before. That
 * does nothing to a process that is not stopped. For one thread only, and not before a fork.
 */
void liveness_continue_after(guint seconds);
