#include "store/os/fd.h"

#include <dirent.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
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

char *fd_path_of(pid_t pid, int fd)
{
    return g_strdup_printf("/proc/%d/fd/%d", pid, fd);
}

int fd_pin(int folder, const char *path, int flags)
{
    return openat(folder, path, flags | O_PATH | O_CLOEXEC);
}

int fd_new_in_memory(void)
{
    return memfd_create("batonfs", MFD_CLOEXEC);
}

void fd_close_others(int keep, int keep_too)
{
    DIR *dir = opendir("/proc/self/fd");

    if (!dir)
        return;
    for (const struct dirent *entry; (entry = readdir(dir));) {
        int fd = (int)g_ascii_strtoll(entry->d_name, NULL, 10);

        if (fd > STDERR_FILENO && fd != keep && fd != keep_too && fd != dirfd(dir))
            close(fd);
    }
    closedir(dir);
}

gboolean fd_own_peer(int socket, pid_t *pid)
{
    struct ucred peer;
    socklen_t size = sizeof peer;

    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid())
        return FALSE;
    *pid = peer.pid;
    return TRUE;
}

int fd_for_signals(const sigset_t *set)
{
    return signalfd(-1, set, SFD_NONBLOCK | SFD_CLOEXEC);
}

int fd_next_signal(int fd)
{
    struct signalfd_siginfo received;

    return read(fd, &received, sizeof received) == sizeof received ? (int)received.ssi_signo : 0;
}
