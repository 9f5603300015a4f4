#include "fs/mounts/watch_folders.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <unistd.h>

#include "store/base/limits.h"
#include "store/base/worker.h"
#include "store/os/notify.h"

struct watch_folders {
    struct settings *settings;
    struct watch_folders_hooks hooks;
    int notices; /* or -1 */
    guint listening, start, alarm;
    gint64 alarm_time;
    struct job *job;
    gboolean again, stopped;
    struct scan *latest;
};

/* Owns all that the worker uses, so it can outlive its owner. */
struct job {
    struct watch_folders *watcher; /* NULL once dropped */
    struct settings *settings;
    struct scan_known known;
    int notices;
    struct scan *result;
};

static void job_work(gpointer data)
{
    struct job *job = data;

    job->result = scan_run(job->settings, &job->known, job->notices);
}

static void remove_unused_watches(struct watch_folders *watcher, const struct scan *next)
{
    GHashTableIter iter;
    gpointer watch;

    g_hash_table_iter_init(&iter, watcher->latest->watches);
    while (g_hash_table_iter_next(&iter, &watch, NULL))
        if (!g_hash_table_contains(next->watches, watch))
            notify_unwatch(watcher->notices, GPOINTER_TO_INT(watch));
}

static gboolean has_agent(const struct scan *scan, pid_t agent)
{
    for (guint i = 0; scan && i < scan->agents->len; i++)
        if (g_array_index(scan->agents, pid_t, i) == agent)
            return TRUE;
    return FALSE;
}

static void take_result(struct watch_folders *watcher, struct scan *result)
{
    struct scan *earlier = watcher->latest;

    if (earlier)
        remove_unused_watches(watcher, result);
    watcher->latest = result;
    watcher->job = NULL;
    if (watcher->again)
        watch_folders_scan_soon(watcher);
    watcher->hooks.scanned(watcher->hooks.data);
    /* No event tells of an agent that starts before the watch on its folder is known here. */
    for (guint i = 0; i < result->agents->len; i++) {
        pid_t agent = g_array_index(result->agents, pid_t, i);

        if (!has_agent(earlier, agent))
            watcher->hooks.session_changed(agent, watcher->hooks.data);
    }
    g_clear_pointer(&earlier, scan_free);
}

static void job_done(gpointer data)
{
    struct job *job = data;

    if (job->watcher)
        take_result(job->watcher, job->result);
    else
        scan_free(job->result);
    if (job->notices >= 0)
        close(job->notices);
    g_strfreev(job->known.open);
    g_hash_table_unref(job->known.named);
    settings_unref(job->settings);
    g_free(job);
}

static gboolean start_scan(gpointer data)
{
    struct watch_folders *watcher = data;
    struct job *job = g_new0(struct job, 1);

    job->watcher = watcher;
    job->settings = settings_ref(watcher->settings);
    job->known = watcher->hooks.before_scan(watcher->hooks.data);
    job->notices = watcher->notices < 0 ? -1 : fcntl(watcher->notices, F_DUPFD_CLOEXEC, 0);
    watcher->job = job;
    watcher->start = 0;
    watcher->again = FALSE;
    worker_start(job_work, job_done, job);
    return G_SOURCE_REMOVE;
}

void watch_folders_scan_soon(struct watch_folders *watcher)
{
    if (watcher->job)
        watcher->again = TRUE;
    else if (!watcher->start && !watcher->stopped)
        watcher->start = g_idle_add_full(G_PRIORITY_DEFAULT, start_scan, watcher, NULL);
}

static gboolean on_alarm(gpointer data)
{
    struct watch_folders *watcher = data;

    watcher->alarm = 0;
    watch_folders_scan_soon(watcher);
    return G_SOURCE_REMOVE;
}

void watch_folders_scan_by(struct watch_folders *watcher, gint64 time)
{
    if (watcher->stopped || (watcher->alarm && watcher->alarm_time <= time))
        return;
    gint64 milliseconds = CLAMP(time - time_now(), 0, DAY) / (SECOND / 1000) + 1;

    g_clear_handle_id(&watcher->alarm, g_source_remove);
    watcher->alarm_time = time;
    watcher->alarm = g_timeout_add((guint)milliseconds, on_alarm, watcher);
}

static void on_notice(const struct notice *notice, gpointer data)
{
    struct watch_folders *watcher = data;
    const struct scan *latest = watcher->latest;

    if (notice->kinds & NOTIFY_WATCH_ENDED)
        return;
    /* What a scan under way depends on is not known yet. */
    if (watcher->job || !latest || notice->kinds & NOTIFY_LOST ||
        scan_depends_on(latest, notice->watch, notice->name))
        watch_folders_scan_soon(watcher);

    pid_t agent =
        latest && notice->watch == latest->sessions_watch ? scan_session_pid(notice->name) : 0;
    if (agent && notice->kinds & (NOTIFY_SAVED | NOTIFY_MOVED_IN))
        watcher->hooks.session_changed(agent, watcher->hooks.data);
}

static gboolean on_readable(int fd, G_GNUC_UNUSED GIOCondition condition, gpointer watcher)
{
    notify_read(fd, on_notice, watcher);
    return G_SOURCE_CONTINUE;
}

struct watch_folders *watch_folders_new(struct settings *settings, gboolean watching,
                                        const struct watch_folders_hooks *hooks)
{
    struct watch_folders *watcher = g_new0(struct watch_folders, 1);

    watcher->settings = settings_ref(settings);
    watcher->hooks = *hooks;
    watcher->notices = watching ? notify_open() : -1;
    if (watcher->notices >= 0)
        watcher->listening = g_unix_fd_add(watcher->notices, G_IO_IN, on_readable, watcher);
    else if (watching)
        g_warning("cannot watch for new folders: %s; `batonfs mount` finds them",
                  notify_explain(errno));
    return watcher;
}

void watch_folders_stop(struct watch_folders *watcher)
{
    watcher->stopped = TRUE;
    if (watcher->job)
        watcher->job->watcher = NULL;
    watcher->job = NULL;
    g_clear_handle_id(&watcher->listening, g_source_remove);
    g_clear_handle_id(&watcher->start, g_source_remove);
    g_clear_handle_id(&watcher->alarm, g_source_remove);
}

void watch_folders_free(struct watch_folders *watcher)
{
    watch_folders_stop(watcher);
    if (watcher->notices >= 0)
        close(watcher->notices);
    g_clear_pointer(&watcher->latest, scan_free);
    settings_unref(watcher->settings);
    g_free(watcher);
}

gboolean watch_folders_is_busy(const struct watch_folders *watcher)
{
    return watcher->job || watcher->start;
}

const struct scan *watch_folders_latest(const struct watch_folders *watcher)
{
    return watcher->latest;
}
