/*
 * bystander SERVER-PID COMMAND FILE...: reads the files in turn, again and again, while a shell
 * runs the command. Prints the longest read, and the most processor time that the serving thread
 * used during one. Other programs on the machine change the second far less. Fails if a read or the
 * command does.
 */
#include <err.h>
#include <glib.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAUSE_MICROSECONDS 5000

static char *read_whole(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *text;

    if (!g_file_get_contents(path, &text, NULL, &error))
        errx(1, "%s", error->message);
    return text;
}

static gint64 time_used(const char *pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/task/%s/schedstat", pid, pid);
    g_autofree char *nanoseconds = read_whole(path);

    return g_ascii_strtoll(nanoseconds, NULL, 10) / 1000;
}

int main(int argc, char **argv)
{
    gint64 longest = 0, most_used = 0;
    int status = 0;
    pid_t child;

    if (argc < 4)
        errx(2, "usage: bystander SERVER-PID COMMAND FILE...");
    if (posix_spawnp(&child, "bash", NULL, NULL, (char *[]){"bash", "-ec", argv[2], NULL}, environ))
        errx(1, "cannot run bash");
    for (int turn = 0; waitpid(child, &status, WNOHANG) == 0; turn++) {
        gint64 used = time_used(argv[1]), start = g_get_monotonic_time();

        g_free(read_whole(argv[3 + turn % (argc - 3)]));

        gint64 took = g_get_monotonic_time() - start;
        used = time_used(argv[1]) - used;
        longest = MAX(longest, took);
        most_used = MAX(most_used, used);
        g_usleep(PAUSE_MICROSECONDS);
    }
    if (status != 0)
        errx(1, "%s failed", argv[2]);
    printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n", longest, most_used);
    return 0;
}
