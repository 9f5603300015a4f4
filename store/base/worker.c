#include "store/base/worker.h"

#include <pthread.h>

#define RETRY_MILLISECONDS 50
#define MAX_SPARES 8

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

/* What a thread is to run. One that has none is a spare, and waits for the next. */
struct task {
    worker_func run;
    gpointer data;
    pthread_cond_t given;
};

static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static struct task *spares[MAX_SPARES]; /* the last has run most lately, and goes first */
static guint spare_count;

static gboolean await_task(struct task *task)
{
    task->run = NULL;
    pthread_mutex_lock(&spares_lock);
    if (spare_count < MAX_SPARES) {
        spares[spare_count++] = task;
        while (!task->run)
            pthread_cond_wait(&task->given, &spares_lock);
    }
    pthread_mutex_unlock(&spares_lock);
    return task->run != NULL;
}

static gpointer run_tasks(gpointer data)
{
    g_autofree struct task *task = data;

    do
        task->run(task->data);
    while (await_task(task));
    return NULL;
}

static gboolean give_to_spare(worker_func run, gpointer data)
{
    pthread_mutex_lock(&spares_lock);
    struct task *spare = spare_count > 0 ? spares[--spare_count] : NULL;
    if (spare) {
        spare->run = run;
        spare->data = data;
        pthread_cond_signal(&spare->given);
    }
    pthread_mutex_unlock(&spares_lock);
    return spare != NULL;
}

/* A child process has none of its parent's threads. */
static void forget_spares(void)
{
    pthread_mutex_init(&spares_lock, NULL);
    spare_count = 0;
}

static void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, forget_spares);
}

static gboolean start_thread(worker_func run, gpointer data)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, prepare_for_forks);
    if (give_to_spare(run, data))
        return TRUE;

    struct task *task = g_new(struct task, 1);
    *task = (struct task){run, data, PTHREAD_COND_INITIALIZER};
    GThread *thread = g_thread_try_new("worker", run_tasks, task, NULL);
    if (thread)
        g_thread_unref(thread);
    else
        g_free(task);
    return thread != NULL;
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

static void job_run(gpointer data)
{
    struct job *job = data;

    job->work(job->data);
    job_finish_soon(job);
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

static void wait_run(gpointer data)
{
    struct wait *wait = data;

    wait->work(wait->data);
    g_mutex_lock(&wait->lock);
    wait->finished = TRUE;
    g_cond_signal(&wait->changed);
    g_mutex_unlock(&wait->lock);
    g_atomic_rc_box_release_full(wait, wait_clear);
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
