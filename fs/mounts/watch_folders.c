#include "fs/mounts/watch_folders.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "store/base/limits.h"
#include "store/base/worker.h"

struct watch_folders {
    struct settings *settings;
    struct watch_folders_hooks hooks;
    int inotify; /* or -1 */
    guint events, start, alarm;
    gint64 alarm_time;
    struct job *job;
    gboolean again, stopped;
    struct scan *latest;
};

/* Owns all that the worker uses, so it can outlive the discovery. */
struct job {
    struct watch_folders *watch_folders; /* NULL once dropped */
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

static void remove_unused_watches(struct watch_folders *watch_folders, const struct scan *next)
{
    GHashTableIter iter;
    gpointer watch;

    g_hash_table_iter_init(&iter, watch_folders->latest->watches);
    while (g_hash_table_iter_next(&iter, &watch, NULL))
        if (!g_hash_table_contains(next->watches, watch))
            inotify_rm_watch(watch_folders->inotify, GPOINTER_TO_INT(watch));
}

static void take_result(struct watch_folders *watch_folders, struct scan *result)
{
    /* No event has told of the agents that started before their folder was watched. */
    gboolean has_new_watch = result->sessions_watch !=
                             (watch_folders->latest ? watch_folders->latest->sessions_watch : -1);

    if (watch_folders->latest) {
        remove_unused_watches(watch_folders, result);
        scan_free(watch_folders->latest);
    }
    watch_folders->latest = result;
    watch_folders->job = NULL;
    if (watch_folders->again)
        watch_folders_scan_soon(watch_folders);
    watch_folders->hooks.scanned(watch_folders->hooks.data);
    for (guint i = 0; has_new_watch && i < result->agents->len; i++)
        watch_folders->hooks.session_changed(g_array_index(result->agents, pid_t, i),
                                             watch_folders->hooks.data);
}

static void job_done(gpointer data)
{
    struct job *job = data;

    if (job->watch_folders)
        take_result(job->watch_folders, job->result);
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
    struct watch_folders *watch_folders = data;
    struct job *job = g_new0(struct job, 1);

    job->watch_folders = watch_folders;
    job->settings = settings_ref(watch_folders->settings);
    job->open = watch_folders->hooks.list_open(watch_folders->hooks.data);
    job->inotify =
        watch_folders->inotify < 0 ? -1 : fcntl(watch_folders->inotify, F_DUPFD_CLOEXEC, 0);
    watch_folders->job = job;
    watch_folders->start = 0;
    watch_folders->again = FALSE;
    worker_start(job_work, job_done, job);
    return G_SOURCE_REMOVE;
}

void watch_folders_scan_soon(struct watch_folders *watch_folders)
{
    if (watch_folders->job)
        watch_folders->again = TRUE;
    else if (!watch_folders->start && !watch_folders->stopped)
        watch_folders->start = g_idle_add_full(G_PRIORITY_DEFAULT, start_scan, watch_folders, NULL);
}

static gboolean on_alarm(gpointer data)
{
    struct watch_folders *watch_folders = data;

    watch_folders->alarm = 0;
    watch_folders_scan_soon(watch_folders);
    return G_SOURCE_REMOVE;
}

void watch_folders_scan_by(struct watch_folders *watch_folders, gint64 time)
{
    if (watch_folders->stopped || (watch_folders->alarm && watch_folders->alarm_time <= time))
        return;
    gint64 milliseconds = CLAMP(time - time_now(), 0, DAY) / (SECOND / 1000) + 1;

    g_clear_handle_id(&watch_folders->alarm, g_source_remove);
    watch_folders->alarm_time = time;
    watch_folders->alarm = g_timeout_add((guint)milliseconds, on_alarm, watch_folders);
}

static void handle_event(struct watch_folders *watch_folders, const struct inotify_event *event)
{
    const struct scan *latest = watch_folders->latest;
    const char *name = event->len ? event->name : "";

    if (event->mask & IN_IGNORED)
        return;
    /* What a scan under way depends on is not known yet. */
    if (watch_folders->job || !latest || event->mask & IN_Q_OVERFLOW ||
        scan_depends_on(latest, event->wd, name))
        watch_folders_scan_soon(watch_folders);

    pid_t agent = latest && event->wd == latest->sessions_watch ? scan_session_pid(name) : 0;
    if (agent && event->mask & (IN_CLOSE_WRITE | IN_MOVED_TO))
        watch_folders->hooks.session_changed(agent, watch_folders->hooks.data);
}

static gboolean on_events(int fd, G_GNUC_UNUSED GIOCondition condition, gpointer watch_folders)
{
    _Alignas(struct inotify_event) char buffer[16384];
    ssize_t size = read(fd, buffer, sizeof buffer);

    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(buffer + at);

        handle_event(watch_folders, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
    return G_SOURCE_CONTINUE;
}

struct watch_folders *watch_folders_new(struct settings *settings, gboolean watching,
                                        const struct watch_folders_hooks *hooks)
{
    struct watch_folders *watch_folders = g_new0(struct watch_folders, 1);

    watch_folders->settings = settings_ref(settings);
    watch_folders->hooks = *hooks;
    watch_folders->inotify = watching ? inotify_init1(IN_NONBLOCK | IN_CLOEXEC) : -1;
    if (watch_folders->inotify >= 0)
        watch_folders->events =
            g_unix_fd_add(watch_folders->inotify, G_IO_IN, on_events, watch_folders);
    else if (watching)
        g_warning("cannot watch for new folders: %s; `batonfs mount` finds them",
                  g_strerror(errno));
    return watch_folders;
}

void watch_folders_stop(struct watch_folders *watch_folders)
{
    watch_folders->stopped = TRUE;
    if (watch_folders->job)
        watch_folders->job->watch_folders = NULL;
    watch_folders->job = NULL;
    g_clear_handle_id(&watch_folders->events, g_source_remove);
    g_clear_handle_id(&watch_folders->start, g_source_remove);
    g_clear_handle_id(&watch_folders->alarm, g_source_remove);
}

void watch_folders_free(struct watch_folders *watch_folders)
{
    watch_folders_stop(watch_folders);
    if (watch_folders->inotify >= 0)
        close(watch_folders->inotify);
    g_clear_pointer(&watch_folders->latest, scan_free);
    settings_unref(watch_folders->settings);
    g_free(watch_folders);
}

gboolean watch_folders_is_busy(const struct watch_folders *watch_folders)
{
    return watch_folders->job || watch_folders->start;
}

const struct scan *watch_folders_latest(const struct watch_folders *watch_folders)
{
    return watch_folders->latest;
}
