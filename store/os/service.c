#include "store/os/service.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define VARIABLE "NOTIFY_SOCKET"
#define READY "READY=1"

static const char *socket_name(void)
{
    const char *name = g_getenv(VARIABLE);

    return name && (*name == '/' || *name == '@') ? name : NULL;
}

gboolean service_is_expected(void)
{
    return socket_name() != NULL;
}

void service_forget(void)
{
    g_unsetenv(VARIABLE);
}

void service_ready(void)
{
    const char *name = socket_name();
    struct sockaddr_un address = {.sun_family = AF_UNIX};

    if (!name || strlen(name) > sizeof address.sun_path)
        return;
    memcpy(address.sun_path, name, strlen(name));
    if (*name == '@')
        address.sun_path[0] = '\0';

    socklen_t size = offsetof(struct sockaddr_un, sun_path) + strlen(name);
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || sendto(fd, READY, strlen(READY), MSG_NOSIGNAL | MSG_DONTWAIT,
                         (const struct sockaddr *)&address, size) < 0)
        g_warning("cannot tell the service manager that it has started: %s", g_strerror(errno));
    if (fd >= 0)
        close(fd);
}
