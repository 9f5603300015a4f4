#include "fs/mounts/watch_folders.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "store/base/limits.h"
#include "store/base/worker.h"

struct discovery {
    struct settings *settings;
    struct discovery_hooks hooks;
    int inotify; /* or -1 */
    guint events, start, alarm;
    gint64 alarm_time;
    struct job *job;
    gboolean again, stopped;
    struct scan *latest;
};

/* Owns all that the worker uses, so it can outlive the discovery. */
struct job {
    struct discovery *discovery; /* NULL once dropped */
    struct settings *settings;
    char **open;
    int inotify;
    struct scan *result;
};

static void job_work(gpointer data)
{
    struct job *job = data;

    job->result = scan_run(job->settings, (const char *const *)job->open, job->inotify);
}

static void remove_unused_watches(struct discovery *discovery, const struct scan *next)
{
    GHashTableIter iter;
    gpointer watch;

    g_hash_table_iter_init(&iter, discovery->latest->watches);
    while (g_hash_table_iter_next(&iter, &watch, NULL))
        if (!g_hash_table_contains(next->watches, watch))
            inotify_rm_watch(discovery->inotify, GPOINTER_TO_INT(watch));
}

static void take_result(struct discovery *discovery, struct scan *result)
{
    /* No event has told of the agents that started before their folder was watched. */
    gboolean has_new_watch =
        result->sessions_watch != (discovery->latest ? discovery->latest->sessions_watch : -1);

    if (discovery->latest) {
        remove_unused_watches(discovery, result);
        scan_free(discovery->latest);
    }
    discovery->latest = result;
    discovery->job = NULL;
    if (discovery->again)
        discovery_scan_soon(discovery);
    discovery->hooks.scanned(discovery->hooks.data);
    for (guint i = 0; has_new_watch && i < result->agents->len; i++)
        discovery->hooks.session_changed(g_array_index(result->agents, pid_t, i),
                                         discovery->hooks.data);
}

static void job_done(gpointer data)
{
    struct job *job = data;

    if (job->discovery)
        take_result(job->discovery, job->result);
    else
        scan_free(job->result);
    if (job->inotify >= 0)
        close(job->inotify);
    g_strfreev(job->open);
    settings_unref(job->settings);
    g_free(job);
}

static gboolean start_scan(gpointer data)
{
    struct discovery *discovery = data;
    struct job *job = g_new0(struct job, 1);

    job->discovery = discovery;
    job->settings = settings_ref(discovery->settings);
    job->open = discovery->hooks.list_open(discovery->hooks.data);
    job->inotify = discovery->inotify < 0 ? -1 : fcntl(discovery->inotify, F_DUPFD_CLOEXEC, 0);
    discovery->job = job;
    discovery->start = 0;
    discovery->again = FALSE;
    worker_start(job_work, job_done, job);
    return G_SOURCE_REMOVE;
}

void discovery_scan_soon(struct discovery *discovery)
{
    if (discovery->job)
        discovery->again = TRUE;
    else if (!discovery->start && !discovery->stopped)
        discovery->start = g_idle_add_full(G_PRIORITY_DEFAULT, start_scan, discovery, NULL);
}

static gboolean on_alarm(gpointer data)
{
    struct discovery *discovery = data;

    discovery->alarm = 0;
    discovery_scan_soon(discovery);
    return G_SOURCE_REMOVE;
}

void discovery_scan_by(struct discovery *discovery, gint64 time)
{
    if (discovery->stopped || (discovery->alarm && discovery->alarm_time <= time))
        return;
    gint64 milliseconds = CLAMP(time - time_now(), 0, DAY) / (SECOND / 1000) + 1;

    g_clear_handle_id(&discovery->alarm, g_source_remove);
    discovery->alarm_time = time;
    discovery->alarm = g_timeout_add((guint)milliseconds, on_alarm, discovery);
}

static void handle_event(struct discovery *discovery, const struct inotify_event *event)
{
    const struct scan *latest = discovery->latest;
    const char *name = event->len ? event->name : "";

    if (event->mask & IN_IGNORED)
        return;
    /* What a scan under way depends on is not known yet. */
    if (discovery->job || !latest || event->mask & IN_Q_OVERFLOW ||
        scan_depends_on(latest, event->wd, name))
        discovery_scan_soon(discovery);

    pid_t agent = latest && event->wd == latest->sessions_watch ? scan_session_pid(name) : 0;
    if (agent && event->mask & (IN_CLOSE_WRITE | IN_MOVED_TO))
        discovery->hooks.session_changed(agent, discovery->hooks.data);
}

static gboolean on_events(int fd, G_GNUC_UNUSED GIOCondition condition, gpointer discovery)
{
    _Alignas(struct inotify_event) char buffer[16384];
    ssize_t size = read(fd, buffer, sizeof buffer);

    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(buffer + at);

        handle_event(discovery, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
    return G_SOURCE_CONTINUE;
}

struct discovery *discovery_new(struct settings *settings, gboolean watching,
                                const struct discovery_hooks *hooks)
{
    struct discovery *discovery = g_new0(struct discovery, 1);

    discovery->settings = settings_ref(settings);
    discovery->hooks = *hooks;
    discovery->inotify = watching ? inotify_init1(IN_NONBLOCK | IN_CLOEXEC) : -1;
    if (discovery->inotify >= 0)
        discovery->events = g_unix_fd_add(discovery->inotify, G_IO_IN, on_events, discovery);
    else if (watching)
        g_warning("cannot watch for new folders: %s; `batonfs mount` finds them",
                  g_strerror(errno));
    return discovery;
}

void discovery_stop(struct discovery *discovery)
{
    discovery->stopped = TRUE;
    if (discovery->job)
        discovery->job->discovery = NULL;
    discovery->job = NULL;
    g_clear_handle_id(&discovery->events, g_source_remove);
    g_clear_handle_id(&discovery->start, g_source_remove);
    g_clear_handle_id(&discovery->alarm, g_source_remove);
}

void discovery_free(struct discovery *discovery)
{
    discovery_stop(discovery);
    if (discovery->inotify >= 0)
        close(discovery->inotify);
    g_clear_pointer(&discovery->latest, scan_free);
    settings_unref(discovery->settings);
    g_free(discovery);
}

gboolean discovery_is_busy(const struct discovery *discovery)
{
    return discovery->job || discovery->start;
}

const struct scan *discovery_latest(const struct discovery *discovery)
{
    return discovery->latest;
}
