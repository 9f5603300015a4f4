#include "fs/daemon/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fs/config/datadir.h"
#include "fs/daemon/log.h"
#include "fs/daemon/server.h"
#include "store/base/quit.h"
#include "store/base/timers.h"
#include "store/os/fd.h"
#include "store/os/fusermount.h"
#include "store/os/process.h"

/*
 * Silence is counted in waits that ran out and not by the clock, so time during which both
 * processes were frozen is not held against the server.
 */
#define SILENT_WAITS 4
#define WAIT_MS (SERVER_SILENCE_MS / SILENT_WAITS)
G_STATIC_ASSERT(WAIT_MS > SERVER_HEARTBEAT_SECONDS * 1000);

#define MAX_FAILURES 3

#define CRASHED (-1) /* beside enum server_status */

enum duty {
    DUTY_SERVE,
    DUTY_COMPLETE_COPIES,
};

struct supervisor {
    struct settings *settings;
    int listener;
    int signals;
    int lock; /* a pin */
    gboolean stopping;
    gint64 failures[MAX_FAILURES]; /* monotonic times, as a ring */
    guint failure_count;
};

/* Once the data folder has been deleted, the store and the mounts may be another supervisor's. */
static gboolean is_in_charge(const struct supervisor *supervisor)
{
    return datadir_still_has(supervisor->settings->paths->lock, supervisor->lock);
}

static void clear_mounts(const struct supervisor *supervisor)
{
    g_autoptr(GError) error = NULL;

    if (is_in_charge(supervisor) && !fusermount_clear(supervisor->settings->paths->source, &error))
        g_warning("%s", error->message);
}

static G_NORETURN void become_server(const struct supervisor *supervisor, pid_t parent,
                                     enum duty duty, int heartbeat)
{
    close(supervisor->signals);
    process_signal_when_orphaned(SIGTERM);
    if (getppid() != parent)
        _exit(SERVER_STOPPED);
    if (duty == DUTY_SERVE)
        quit(server_run(supervisor->settings, supervisor->listener, heartbeat));
    quit(server_complete_copies(supervisor->settings, heartbeat));
}

static void pass_on_signals(struct supervisor *supervisor, pid_t server)
{
    for (int received; (received = fd_next_signal(supervisor->signals));) {
        if (received != SIGCHLD) {
            supervisor->stopping = TRUE;
            kill(server, SIGTERM);
        }
    }
}

/* Returns FALSE if the server fell silent, and else sets its wait status. */
static gboolean watch_server(struct supervisor *supervisor, pid_t server, int heartbeat,
                             int *status)
{
    struct pollfd fds[] = {{heartbeat, POLLIN, 0}, {supervisor->signals, POLLIN, 0}};
    char beats[64];

    for (guint silent = 0; silent < SILENT_WAITS;) {
        int ready = poll(fds, G_N_ELEMENTS(fds), WAIT_MS);

        if (ready == 0)
            silent++;
        if (ready > 0 && fds[0].revents) {
            if (read(heartbeat, beats, sizeof beats) > 0)
                silent = 0;
            else
                fds[0].fd = -1; /* closed: SIGCHLD is next */
        }
        pass_on_signals(supervisor, server);
        if (waitpid(server, status, WNOHANG) == server)
            return TRUE;
        log_trim(supervisor->settings->paths);
    }
    return FALSE;
}

static int interpret_status(int status)
{
    if (WIFSIGNALED(status)) {
        g_warning("the server was ended by signal %d", WTERMSIG(status));
        return CRASHED;
    }
    if (WEXITSTATUS(status) != SERVER_STOPPED)
        g_message("the server exited with status %d", WEXITSTATUS(status));
    return WEXITSTATUS(status);
}

/* One server, from its start until its mounts are gone. Returns its status, or CRASHED. */
static int run_server(struct supervisor *supervisor, enum duty duty)
{
    pid_t self = getpid();
    int heartbeat[2], status = 0;

    if (pipe2(heartbeat, O_CLOEXEC | O_NONBLOCK) != 0) {
        g_warning("cannot make a pipe: %s", g_strerror(errno));
        return CRASHED;
    }
    pid_t server = fork();
    if (server == 0) {
        close(heartbeat[0]);
        become_server(supervisor, self, duty, heartbeat[1]);
    }
    if (server < 0)
        g_warning("cannot start the server: %s", g_strerror(errno));
    close(heartbeat[1]);

    if (server > 0 && !watch_server(supervisor, server, heartbeat[0], &status)) {
        g_warning("the server has not answered for %d seconds", SERVER_SILENCE_MS / 1000);
        kill(server, SIGKILL);
        clear_mounts(supervisor); /* first, since a server stuck in the kernel dies late */
        (void)TEMP_FAILURE_RETRY(waitpid(server, &status, 0));
    }
    close(heartbeat[0]);
    clear_mounts(supervisor);
    return server > 0 ? interpret_status(status) : CRASHED;
}

/* Counts a failure, and returns whether that is one too many. */
static gboolean note_failure(struct supervisor *supervisor)
{
    gint64 now = g_get_monotonic_time();

    supervisor->failures[supervisor->failure_count++ % MAX_FAILURES] = now;
    return supervisor->failure_count >= MAX_FAILURES &&
           now - supervisor->failures[supervisor->failure_count % MAX_FAILURES] <
               SERVER_FAILURE_WINDOW_US;
}

static void give_up(const struct supervisor *supervisor)
{
    const struct paths *paths = supervisor->settings->paths;
    g_autofree char *log = log_describe(paths);
    g_autofree char *notice =
        g_strdup_printf("The server failed %d times in a minute, so the folders stay plain until "
                        "the next `batonfs mount`. See %s",
                        MAX_FAILURES, log);

    datadir_add_notice(paths, notice);
}

static gboolean supervise(struct supervisor *supervisor)
{
    do {
        int status = run_server(supervisor, DUTY_SERVE);
        g_autoptr(GError) error = NULL;

        if (status == SERVER_STOPPED || status == SERVER_INCOMPLETE)
            return status == SERVER_STOPPED;
        if (!is_in_charge(supervisor))
            return FALSE;
        if (status == SERVER_DAMAGED && !datadir_prepare_store(supervisor->settings->paths, &error))
            g_warning("%s", error->message);
        if (note_failure(supervisor)) {
            give_up(supervisor);
            break;
        }
    } while (!supervisor->stopping);

    run_server(supervisor, DUTY_COMPLETE_COPIES);
    return FALSE;
}

gboolean supervisor_run(struct settings *settings, int listener)
{
    static const int caught[] = {SIGTERM, SIGINT, SIGHUP, SIGCHLD};
    struct supervisor supervisor = {.settings = settings, .listener = listener};
    sigset_t set;

    signal(SIGPIPE, SIG_IGN);
    sigemptyset(&set);
    for (gsize i = 0; i < G_N_ELEMENTS(caught); i++)
        sigaddset(&set, caught[i]);
    sigprocmask(SIG_SETMASK, &set, NULL);
    supervisor.signals = fd_for_signals(&set);
    if (supervisor.signals < 0) {
        g_warning("cannot wait for signals: %s", g_strerror(errno));
        return FALSE;
    }

    supervisor.lock = datadir_pin(settings->paths->lock);
    gboolean ok = supervise(&supervisor);
    if (supervisor.lock >= 0)
        close(supervisor.lock);
    close(supervisor.signals);
    return ok;
}
