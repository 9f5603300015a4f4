/* stopwatch COMMAND...: how long it takes, with its output thrown away. Fails if it does. */
#include <err.h>
#include <fcntl.h>
#include <glib.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    posix_spawn_file_actions_t actions;
    int output[2], status;
    char chunk[65536];
    pid_t child;

    /* Some programs do less for /dev/null than for a pipe. */
    if (argc < 2 || pipe2(output, O_CLOEXEC) != 0)
        errx(2, "usage: stopwatch COMMAND...");
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);

    gint64 start = g_get_monotonic_time();
    if (posix_spawnp(&child, argv[1], &actions, NULL, argv + 1, environ) != 0)
        errx(1, "cannot run %s", argv[1]);
    close(output[1]);
    while (read(output[0], chunk, sizeof chunk) > 0)
        continue;
    if (waitpid(child, &status, 0) < 0 || status != 0)
        errx(1, "%s failed", argv[1]);
    printf("%" G_GINT64_FORMAT "\n", g_get_monotonic_time() - start);
    return 0;
}
