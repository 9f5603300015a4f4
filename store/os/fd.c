#include "store/os/fd.h"

#include <errno.h>
#include <unistd.h>

void fd_close(int fd)
{
    int code = errno;

    close(fd);
    errno = code;
}

char *fd_path(int fd)
{
    return g_strdup_printf("/proc/self/fd/%d", fd);
}

char *fd_target(int fd)
{
    g_autofree char *link = fd_path(fd);

    return g_file_read_link(link, NULL);
}
