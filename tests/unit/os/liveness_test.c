#include "test.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/os/liveness.h"

static gpointer spin(G_GNUC_UNUSED gpointer data)
{
    while (getppid() > 0)
        continue;
    return NULL;
}

/* Its first thread only sleeps. */
static pid_t start_child(gboolean with_worker)
{
    pid_t child = fork();

    if (child == 0) {
        alarm(30);
        if (with_worker)
            g_thread_new("spin", spin, NULL);
        for (;;)
            pause();
    }
    assert_true(child > 0);
    return child;
}

static void end_child(pid_t child)
{
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

static void a_process_that_only_waits_is_asleep(G_GNUC_UNUSED void **state)
{
    pid_t child = start_child(FALSE);

    for (int looks = 0; looks < 1000 && liveness_of(child) == LIVENESS_WORKING; looks++)
        g_usleep(10000);
    assert_int_equal(liveness_of(child), LIVENESS_ASLEEP);
    end_child(child);
}

static void one_busy_thread_makes_it_working_until_it_is_stopped(G_GNUC_UNUSED void **state)
{
    pid_t child = start_child(TRUE);

    g_usleep(100000);
    assert_int_equal(liveness_of(child), LIVENESS_WORKING);
    kill(child, SIGSTOP);
    waitpid(child, NULL, WUNTRACED);
    assert_int_equal(liveness_of(child), LIVENESS_STOPPED);
    end_child(child);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_process_that_only_waits_is_asleep),
        cmocka_unit_test(one_busy_thread_makes_it_working_until_it_is_stopped),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
