/*
 * durable close|rename FOLDER: the mean time to replace a 4 KB file so that it outlasts a power
 * cut. On a mount, closing it does that. On ext4 it takes an fsync, a rename and a sync of the
 * folder.
 */
#include <err.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#define WRITES 20

static void replace(int folder, gboolean by_rename)
{
    char text[4096];

    for (gsize i = 0; i < sizeof text; i++)
        text[i] = i % 8 == 7 ? ' ' : (char)g_random_int_range('a', 'z');

    int fd = openat(folder, by_rename ? "new" : "file.md", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    if (fd < 0 || write(fd, text, sizeof text) != sizeof text || (by_rename && fsync(fd) != 0) ||
        close(fd) != 0)
        err(1, "cannot write");
    if (by_rename && (renameat(folder, "new", folder, "file.md") != 0 || fsync(folder) != 0))
        err(1, "cannot rename");
}

int main(int argc, char **argv)
{
    int folder = argc == 3 ? open(argv[2], O_RDONLY | O_DIRECTORY) : -1;
    gint64 start = g_get_monotonic_time();

    if (folder < 0)
        errx(2, "usage: durable close|rename FOLDER");
    for (int i = 0; i < WRITES; i++)
        replace(folder, g_str_equal(argv[1], "rename"));
    printf("%" G_GINT64_FORMAT "\n", (g_get_monotonic_time() - start) / WRITES);
    return 0;
}
