#include "store/os/liveness.h"

#include <signal.h>
#include <time.h>

#include "store/os/process.h"

enum liveness liveness_of(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) threads = g_dir_open(path, 0, NULL);
    enum liveness found = LIVENESS_ASLEEP;
    struct process thread;

    for (const char *name; threads && (name = g_dir_read_name(threads));) {
        if (!process_read((pid_t)g_ascii_strtoll(name, NULL, 10), &thread))
            continue;
        if (thread.state == 'T')
            return LIVENESS_STOPPED;
        if (strchr("RDt", thread.state))
            found = LIVENESS_WORKING;
    }
    return found;
}

void liveness_continue_after(guint seconds)
{
    static timer_t timer;
    static gboolean has_timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGCONT};
    struct timespec delay = {.tv_sec = seconds};

    has_timer = has_timer || timer_create(CLOCK_MONOTONIC, &event, &timer) == 0;
    if (has_timer)
        timer_settime(timer, 0, &(struct itimerspec){delay, delay}, NULL);
}
