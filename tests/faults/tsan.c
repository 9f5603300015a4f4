/*
 * Tells ThreadSanitizer about the ways in which GLib orders our threads.
 *
 * GLib is not instrumented and builds its locks on futexes, so without this everything that they
 * guard is reported as a race. The linker's --wrap sends our own calls of these functions here.
 */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void __real_g_mutex_lock(GMutex *mutex);
void __real_g_mutex_unlock(GMutex *mutex);
gboolean __real_g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 deadline);
void __real_g_atomic_rc_box_release_full(gpointer box, GDestroyNotify clear);
guint __real_g_idle_add_full(int priority, GSourceFunc run, gpointer data, GDestroyNotify done);

/*
 * What GLib does to its own memory, through malloc, memcpy and the like, is under locks that it
 * takes itself and that cannot be wrapped. So is what glibc does to its time zone, for which
 * libgit2 asks on a worker.
 */
const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:libglib-2.0.so\nrace:git_signature_now\n";
}

/* The supervisor forks, and a thread that is stuck on a project's files is never joined. */
const char *__tsan_default_options(void)
{
    return "report_thread_leaks=0:atexit_sleep_ms=0";
}

void __wrap_g_mutex_lock(GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

void __wrap_g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

gboolean __wrap_g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 deadline)
{
    __tsan_release(mutex);
    gboolean signalled = __real_g_cond_wait_until(cond, mutex, deadline);
    __tsan_acquire(mutex);
    return signalled;
}

static _Thread_local GDestroyNotify clear_box;

static void acquire_and_clear(gpointer box)
{
    __tsan_acquire(box);
    clear_box(box);
}

void __wrap_g_atomic_rc_box_release_full(gpointer box, GDestroyNotify clear)
{
    __tsan_release(box);
    clear_box = clear;
    __real_g_atomic_rc_box_release_full(box, clear ? acquire_and_clear : NULL);
}

struct idle {
    GSourceFunc run;
    GDestroyNotify done;
    gpointer data;
};

static gboolean idle_run(gpointer data)
{
    struct idle *idle = data;

    __tsan_acquire(idle);
    return idle->run(idle->data);
}

static void idle_free(gpointer data)
{
    g_autofree struct idle *idle = data;

    __tsan_acquire(idle);
    if (idle->done)
        idle->done(idle->data);
}

guint __wrap_g_idle_add_full(int priority, GSourceFunc run, gpointer data, GDestroyNotify done)
{
    struct idle *idle = g_new(struct idle, 1);

    *idle = (struct idle){run, done, data};
    __tsan_release(idle);
    return __real_g_idle_add_full(priority, idle_run, idle, idle_free);
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
