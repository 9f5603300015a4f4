/* worker FILE: writes and reads the file in turn, and prints the time of each on a line. */
#include <err.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#define TURNS 20

static void take_turn(const char *path, int turn)
{
    gboolean writes = turn % 2 == 0;
    int fd = open(path, writes ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY, 0644);
    char chunk[65536];
    ssize_t size = fd < 0   ? -1
                   : writes ? dprintf(fd, "# Work\nTurn %d of %d.\n", turn, getpid())
                            : 1;

    while (!writes && size > 0)
        size = read(fd, chunk, sizeof chunk);
    if (size < 0 || close(fd) != 0)
        err(1, "%s", path);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: worker FILE");
    for (int turn = 0; turn < TURNS; turn++) {
        gint64 start = g_get_monotonic_time();

        take_turn(argv[1], turn);
        printf("%" G_GINT64_FORMAT "\n", g_get_monotonic_time() - start);
    }
    return 0;
}
