#include "store/base/worker.h"

#include "test.h"

struct job {
    GAsyncQueue *gate; /* the work waits for an item */
    GThread *worked_on, *ended_on;
};

static void work(gpointer data)
{
    struct job *job = data;

    g_async_queue_pop(job->gate);
    job->worked_on = g_thread_self();
}

static void end(gpointer data)
{
    struct job *job = data;

    g_async_queue_unref(job->gate);
    g_atomic_pointer_set(&job->ended_on, g_thread_self());
    g_main_context_wakeup(NULL);
}

static void finish(struct job *job)
{
    g_async_queue_push(job->gate, job);
    while (!g_atomic_pointer_get(&job->ended_on))
        g_main_context_iteration(NULL, TRUE);
}

static void a_stuck_job_delays_no_other(G_GNUC_UNUSED void **state)
{
    struct job stuck = {.gate = g_async_queue_new()}, quick = {.gate = g_async_queue_new()};

    worker_start(work, end, &stuck);
    worker_start(work, end, &quick);
    finish(&quick);
    assert_ptr_not_equal(quick.worked_on, g_thread_self());
    assert_ptr_equal(quick.ended_on, g_thread_self());
    assert_null(stuck.ended_on);
    finish(&stuck);
}

static void work_done_in_time_stays_with_the_waiter(G_GNUC_UNUSED void **state)
{
    g_autoptr(GAsyncQueue) gate = g_async_queue_new();
    struct job job = {.gate = gate};

    g_async_queue_push(gate, &job);
    assert_true(worker_wait(work, end, &job, 60000));
    assert_non_null(job.worked_on);
    assert_null(job.ended_on);
}

static void late_work_is_abandoned_only_once_it_ends(G_GNUC_UNUSED void **state)
{
    struct job job = {.gate = g_async_queue_new()};

    assert_false(worker_wait(work, end, &job, 1));
    assert_null(job.ended_on);
    finish(&job);
    assert_non_null(job.worked_on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stuck_job_delays_no_other),
        cmocka_unit_test(work_done_in_time_stays_with_the_waiter),
        cmocka_unit_test(late_work_is_abandoned_only_once_it_ends),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
