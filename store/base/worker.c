#include "store/base/worker.h"

#define RETRY_MILLISECONDS 50

struct job {
    worker_func work, done;
    gpointer data;
};

/* Shared by the waiter and the thread, either of which may be the last to need it. */
struct wait {
    worker_func work;
    GDestroyNotify abandon;
    gpointer data;

    GMutex lock;
    GCond changed;
    gboolean finished, given_up;
};

static gboolean start_thread(GThreadFunc run, gpointer data)
{
    GThread *thread = g_thread_try_new("worker", run, data, NULL);

    if (!thread)
        return FALSE;
    g_thread_unref(thread);
    return TRUE;
}

static gboolean job_finish(gpointer data)
{
    g_autofree struct job *job = data;

    job->done(job->data);
    return G_SOURCE_REMOVE;
}

/* At idle priority a steady stream of requests would starve it. */
static void job_finish_soon(struct job *job)
{
    g_idle_add_full(G_PRIORITY_DEFAULT, job_finish, job, NULL);
}

static gpointer job_run(gpointer data)
{
    struct job *job = data;

    job->work(job->data);
    job_finish_soon(job);
    return NULL;
}

static gboolean job_retry(gpointer job)
{
    return start_thread(job_run, job) ? G_SOURCE_REMOVE : G_SOURCE_CONTINUE;
}

void worker_start(worker_func work, worker_func done, gpointer data)
{
    struct job *job = g_new(struct job, 1);

    *job = (struct job){.work = work, .done = done, .data = data};
    if (!start_thread(job_run, job))
        g_timeout_add(RETRY_MILLISECONDS, job_retry, job);
}

void worker_defer(worker_func done, gpointer data)
{
    struct job job = {.done = done, .data = data};

    job_finish_soon(g_memdup2(&job, sizeof job));
}

static void wait_clear(gpointer data)
{
    struct wait *wait = data;

    if (wait->given_up)
        wait->abandon(wait->data);
    g_mutex_clear(&wait->lock);
    g_cond_clear(&wait->changed);
}

static gpointer wait_run(gpointer data)
{
    struct wait *wait = data;

    wait->work(wait->data);
    g_mutex_lock(&wait->lock);
    wait->finished = TRUE;
    g_cond_signal(&wait->changed);
    g_mutex_unlock(&wait->lock);
    g_atomic_rc_box_release_full(wait, wait_clear);
    return NULL;
}

gboolean worker_wait(worker_func work, GDestroyNotify abandon, gpointer data, guint milliseconds)
{
    gint64 deadline = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    struct wait *wait = g_atomic_rc_box_new0(struct wait);

    wait->work = work;
    wait->abandon = abandon;
    wait->data = data;
    g_mutex_init(&wait->lock);
    g_cond_init(&wait->changed);

    gboolean waiting = start_thread(wait_run, g_atomic_rc_box_acquire(wait));
    if (!waiting)
        g_atomic_rc_box_release(wait);

    g_mutex_lock(&wait->lock);
    while (waiting && !wait->finished)
        waiting = g_cond_wait_until(&wait->changed, &wait->lock, deadline);
    gboolean finished = wait->finished;
    wait->given_up = !finished;
    g_mutex_unlock(&wait->lock);

    g_atomic_rc_box_release_full(wait, wait_clear);
    return finished;
}
