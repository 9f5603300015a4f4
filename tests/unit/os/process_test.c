#include "store/os/process.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/base/limits.h"
#include "support/scene.h"

/* A child that waits for a signal. SIGUSR1 makes it exit with status 9. */
static pid_t start_child(void)
{
    sigset_t signals;
    int received;

    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    sigprocmask(SIG_BLOCK, &signals, NULL);

    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigwait(&signals, &received);
        _exit(9);
    }
    assert_true(pid > 0);
    return pid;
}

static void make_zombie(pid_t pid, int signal)
{
    siginfo_t info;

    assert_int_equal(kill(pid, signal), 0);
    assert_int_equal(waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT), 0);
}

static void a_key_names_one_process_while_it_runs(G_GNUC_UNUSED void **state)
{
    pid_t pid = start_child();
    struct process earlier;

    assert_true(process_read(pid, &earlier));
    g_autofree char *key = process_key(&earlier);
    earlier.ticks--;
    g_autofree char *earlier_key = process_key(&earlier);

    assert_true(process_is_running(key));
    assert_false(process_is_running(earlier_key));
    assert_false(process_is_running("nonsense"));
    make_zombie(pid, SIGKILL);
    assert_false(process_is_running(key));
    waitpid(pid, NULL, 0);
    assert_false(process_read(pid, &earlier));
}

static void only_a_signal_counts_as_killed(G_GNUC_UNUSED void **state)
{
    pid_t killed = start_child(), exited = start_child();

    assert_false(process_was_killed(killed));
    make_zombie(killed, SIGKILL);
    make_zombie(exited, SIGUSR1);
    assert_true(process_was_killed(killed));
    assert_false(process_was_killed(exited));
    waitpid(killed, NULL, 0);
    waitpid(exited, NULL, 0);
}

static void a_start_time_is_within_a_tick_and_never_late(G_GNUC_UNUSED void **state)
{
    gint64 before = time_now();
    pid_t pid = start_child();
    gint64 after = time_now();
    struct process process;

    assert_true(process_read(pid, &process));
    assert_in_range(process_start_time(&process), before - 2 * SECOND / sysconf(_SC_CLK_TCK),
                    after + 1000);
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
}

static void a_hostile_name_does_not_shift_the_fields(G_GNUC_UNUSED void **state)
{
    struct process process;

    prctl(PR_SET_NAME, "a) Z 1 (\nTgid:7");
    assert_true(process_read(getpid(), &process));
    assert_string_equal(process.comm, "a) Z 1 (\nTgid:7");
    assert_int_equal(process.parent, getppid());
    assert_int_equal(process_of_thread(getpid()), getpid());
}

static gpointer ask_for_process(G_GNUC_UNUSED gpointer data)
{
    return GINT_TO_POINTER(process_of_thread(gettid()));
}

static void a_thread_leads_to_its_process(G_GNUC_UNUSED void **state)
{
    gpointer found = g_thread_join(g_thread_new("test", ask_for_process, NULL));

    assert_int_equal(GPOINTER_TO_INT(found), getpid());
    assert_int_equal(process_of_thread(0), 0);
}

static void only_a_descriptor_for_writing_counts_as_writing(void **state)
{
    pid_t shell = scene_run(*state, "exec 5> file 6< file 7> other");
    struct stat file;

    assert_int_equal(stat(scene_path(*state, "file"), &file), 0);
    assert_true(process_is_writing(shell, file.st_ino));
    scene_run(*state, "exec 5>&-");
    assert_false(process_is_writing(shell, file.st_ino));

    int fd = open(scene_path(*state, "file"), O_WRONLY);
    pid_t heir = start_child();

    assert_true(process_is_writing(heir, file.st_ino));
    make_zombie(heir, SIGKILL);
    assert_false(process_is_writing(heir, file.st_ino));
    waitpid(heir, NULL, 0);
    assert_false(process_is_writing(heir, file.st_ino));
    close(fd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_names_one_process_while_it_runs),
        cmocka_unit_test(only_a_signal_counts_as_killed),
        cmocka_unit_test(a_start_time_is_within_a_tick_and_never_late),
        cmocka_unit_test(a_hostile_name_does_not_shift_the_fields),
        cmocka_unit_test(a_thread_leads_to_its_process),
        scene_test(only_a_descriptor_for_writing_counts_as_writing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
