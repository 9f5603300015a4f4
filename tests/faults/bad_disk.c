/*
 * Preloaded, it spoils every sync for as long as a file exists in $BAD_DISK: with `slow` a sync
 * lasts until that file is deleted, and with `failing` it fails. Each that ends adds a line to
 * `syncs`.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define POLL_MICROSECONDS 10000

static int open_flag(const char *name, int flags)
{
    char path[PATH_MAX];
    const char *folder = getenv("BAD_DISK");

    if (!folder || snprintf(path, sizeof path, "%s/%s", folder, name) < 0)
        return -1;
    return open(path, flags | O_CLOEXEC);
}

static int exists(const char *name)
{
    int fd = open_flag(name, O_RDONLY);

    return fd >= 0 && close(fd) == 0;
}

static int spoil(long call, int fd)
{
    while (exists("slow"))
        usleep(POLL_MICROSECONDS);

    int syncs = open_flag("syncs", O_WRONLY | O_APPEND);
    if (syncs >= 0) {
        dprintf(syncs, "%s\n", call == SYS_fsync ? "fsync" : "fdatasync");
        close(syncs);
    }
    if (!exists("failing"))
        return (int)syscall(call, fd);
    errno = EIO;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int fsync(int fd)
{
    return spoil(SYS_fsync, fd);
}

int fdatasync(int fd)
{
    return spoil(SYS_fdatasync, fd);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
