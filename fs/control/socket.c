#include "fs/control/socket.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "store/base/timers.h"
#include "store/os/fd.h"
#include "store/os/fs.h"

#define SOCKET_NAME "control"
#define REQUEST_BYTES (1 << 20)
#define CHUNK_BYTES 16384

#define ACCEPT_RETRY_MS 100

struct control {
    const struct paths *paths;
    int listener;
    guint accepting;
    GList *calls;
    control_func handle;
    gpointer data;
};

struct control_call {
    struct control *control;
    int fd;
    struct peer peer;
    gboolean handed_over;
    GString *buffer; /* the request, then the reply */
    gsize sent;
    guint watch, deadline;
};

typedef int (*socket_action)(int fd, const struct sockaddr_un *address);

static int bind_socket(int fd, const struct sockaddr_un *address)
{
    unlink(address->sun_path);
    if (bind(fd, (const struct sockaddr *)address, sizeof *address) != 0 ||
        chmod(address->sun_path, 0600) != 0)
        return -1;
    return listen(fd, SOMAXCONN);
}

static int connect_socket(int fd, const struct sockaddr_un *address)
{
    return connect(fd, (const struct sockaddr *)address, sizeof *address);
}

/* An address holds 107 bytes, so the folder is named by a descriptor. -1 leaves errno set. */
static int open_socket(const struct paths *paths, int flags, socket_action act)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int folder = fd_pin(AT_FDCWD, paths->data_dir, O_DIRECTORY);

    if (folder < 0)
        return -1;
    g_autofree char *name = fd_path(folder);
    g_snprintf(address.sun_path, sizeof address.sun_path, "%s/" SOCKET_NAME, name);

    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
    gboolean ok = fd >= 0 && act(fd, &address) == 0;
    int code = errno;

    close(folder);
    if (!ok && fd >= 0)
        close(fd);
    errno = code;
    return ok ? fd : -1;
}

int control_listen(const struct paths *paths, GError **error)
{
    int fd = open_socket(paths, SOCK_NONBLOCK, bind_socket);

    if (fd < 0)
        error_set_errno(error, "cannot listen on %s/" SOCKET_NAME, paths->data_dir);
    return fd;
}

char *control_path(const struct paths *paths)
{
    return g_build_filename(paths->data_dir, SOCKET_NAME, NULL);
}

gboolean control_is_listening(const struct paths *paths)
{
    g_auto(Fd) fd = open_socket(paths, SOCK_NONBLOCK, connect_socket);

    return fd >= 0 || (errno != ECONNREFUSED && errno != ENOENT);
}

enum progress {
    PROGRESS_DONE,
    PROGRESS_WOULD_BLOCK,
    PROGRESS_BROKEN,
};

static enum progress send_line(int fd, const GString *line, gsize *sent)
{
    while (*sent < line->len) {
        ssize_t size =
            TEMP_FAILURE_RETRY(send(fd, line->str + *sent, line->len - *sent, MSG_NOSIGNAL));

        if (size < 0)
            return errno == EAGAIN ? PROGRESS_WOULD_BLOCK : PROGRESS_BROKEN;
        *sent += (gsize)size;
    }
    return PROGRESS_DONE;
}

union rights {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
};

/*
 * Sends the line's first byte with the proof. It is of the lock and not of the store, because
 * closing any descriptor of that would drop SQLite's locks.
 */
static enum progress send_proof(int fd, const struct paths *paths, const GString *line, gsize *sent)
{
    int proof = open(paths->lock, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);

    if (proof < 0)
        proof = open(paths->lock, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (proof < 0)
        return PROGRESS_DONE;

    union rights rights = {.space = {0}};
    struct msghdr message = {.msg_iov = &(struct iovec){line->str, 1},
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen = sizeof rights};
    rights.header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof proof), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&rights.header), &proof, sizeof proof);
    *sent = TEMP_FAILURE_RETRY(sendmsg(fd, &message, MSG_NOSIGNAL)) == 1;
    close(proof);
    return *sent ? PROGRESS_DONE : PROGRESS_BROKEN;
}

/* Asks nothing of the descriptor's filesystem, which could be one of our own mounts. */
static enum permission judge_proof(const struct paths *paths, int proof)
{
    int flags = fcntl(proof, F_GETFL);

    if (!fs_is_open_on(proof, paths->lock))
        return PERMISSION_NONE;
    /* If we cannot write it either, as on a failing disk, `batonfs unmount` must still work. */
    return (flags & O_ACCMODE) == O_RDWR || access(paths->lock, W_OK) != 0 ? PERMISSION_WRITE
                                                                           : PERMISSION_READ;
}

/* Takes the request's first byte, if it has come, and the proof with it. */
static void receive_proof(struct control_call *call)
{
    char first;
    union rights rights;
    /* Room for exactly one descriptor, so that the kernel drops any others. */
    struct msghdr message = {.msg_iov = &(struct iovec){&first, 1},
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen = CMSG_LEN(sizeof(int))};

    if (TEMP_FAILURE_RETRY(recvmsg(call->fd, &message, MSG_CMSG_CLOEXEC)) != 1)
        return;
    g_string_append_c(call->buffer, first);

    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (header && header->cmsg_type == SCM_RIGHTS && header->cmsg_len == CMSG_LEN(sizeof(int))) {
        int proof;

        memcpy(&proof, CMSG_DATA(header), sizeof proof);
        call->peer.store = judge_proof(call->control->paths, proof);
        close(proof);
    }
}

static enum progress receive_line(int fd, GString *line, gsize limit)
{
    char chunk[CHUNK_BYTES];

    while (line->len <= limit) {
        ssize_t size = TEMP_FAILURE_RETRY(recv(fd, chunk, sizeof chunk, 0));

        if (size <= 0)
            return size < 0 && errno == EAGAIN ? PROGRESS_WOULD_BLOCK : PROGRESS_BROKEN;
        g_string_append_len(line, chunk, size);
        if (memchr(chunk, '\n', (gsize)size))
            return PROGRESS_DONE;
    }
    return PROGRESS_BROKEN;
}

json_t *control_ask(const struct paths *paths, const json_t *request, GError **error)
{
    int fd = open_socket(paths, 0, connect_socket);

    if (fd < 0) {
        if (errno == ENOENT)
            errno = ECONNREFUSED;
        error_set_errno(error, "cannot reach %s/" SOCKET_NAME, paths->data_dir);
        return NULL;
    }

    g_autoptr(GString) question = wire_encode(request);
    g_autoptr(GString) answer = g_string_new(NULL);
    gsize sent = 0;
    gboolean answered = send_proof(fd, paths, question, &sent) == PROGRESS_DONE &&
                        send_line(fd, question, &sent) == PROGRESS_DONE &&
                        receive_line(fd, answer, G_MAXSIZE) == PROGRESS_DONE;

    close(fd);
    if (!answered) {
        error_set(error, ECONNRESET, "the server ended before it answered; see %s", paths->log);
        return NULL;
    }
    return wire_decode(answer->str, answer->len, error);
}

static void call_stop_waiting(struct control_call *call)
{
    g_clear_handle_id(&call->watch, g_source_remove);
    g_clear_handle_id(&call->deadline, g_source_remove);
}

static void call_free(struct control_call *call)
{
    call->control->calls = g_list_remove(call->control->calls, call);
    call_stop_waiting(call);
    close(call->fd);
    g_string_free(call->buffer, TRUE);
    g_free(call);
}

static gboolean on_deadline(gpointer call)
{
    call_free(call);
    return G_SOURCE_REMOVE;
}

static void call_wait(struct control_call *call, GIOCondition condition, GUnixFDSourceFunc ready)
{
    call->watch = g_unix_fd_add(call->fd, condition, ready, call);
    call->deadline = g_timeout_add(PATIENCE_PEER_MS, on_deadline, call);
}

static gboolean on_writable(int fd, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    struct control_call *call = data;

    if (send_line(fd, call->buffer, &call->sent) == PROGRESS_WOULD_BLOCK)
        return G_SOURCE_CONTINUE;
    call_free(call);
    return G_SOURCE_REMOVE;
}

void control_reply(struct control_call *call, const json_t *reply)
{
    g_string_free(call->buffer, TRUE);
    call->buffer = wire_encode(reply);
    call_wait(call, G_IO_OUT, on_writable);
}

static void call_hand_over(struct control_call *call)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = wire_decode(call->buffer->str, call->buffer->len, &error);

    call_stop_waiting(call);
    call->handed_over = TRUE;
    if (request) {
        call->control->handle(call, request, call->peer, call->control->data);
    } else {
        g_autoptr(json_t) refusal = wire_from_error(error);
        control_reply(call, refusal);
    }
}

static gboolean on_readable(int fd, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    struct control_call *call = data;

    if (call->buffer->len == 0)
        receive_proof(call);

    enum progress progress = receive_line(fd, call->buffer, REQUEST_BYTES);
    if (progress == PROGRESS_WOULD_BLOCK)
        return G_SOURCE_CONTINUE;
    if (progress == PROGRESS_DONE)
        call_hand_over(call);
    else
        call_free(call);
    return G_SOURCE_REMOVE;
}

static void call_start(struct control *control, int fd)
{
    pid_t pid;

    if (!fd_own_peer(fd, &pid)) {
        close(fd);
        return;
    }

    struct control_call *call = g_new0(struct control_call, 1);
    call->control = control;
    call->fd = fd;
    call->peer.pid = pid;
    call->buffer = g_string_new(NULL);
    control->calls = g_list_prepend(control->calls, call);
    call_wait(call, G_IO_IN, on_readable);
}

static gboolean start_accepting(gpointer data);

static gboolean on_connection(int listener, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    struct control *control = data;
    int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

    if (fd >= 0) {
        call_start(control, fd);
    } else if (errno != EAGAIN) {
        /* Out of descriptors, the listener stays readable and the loop would spin. */
        control->accepting = g_timeout_add(ACCEPT_RETRY_MS, start_accepting, control);
        return G_SOURCE_REMOVE;
    }
    return G_SOURCE_CONTINUE;
}

static gboolean start_accepting(gpointer data)
{
    struct control *control = data;

    control->accepting = g_unix_fd_add(control->listener, G_IO_IN, on_connection, control);
    return G_SOURCE_REMOVE;
}

struct control *control_new(const struct paths *paths, int listener, control_func handle,
                            gpointer data)
{
    struct control *control = g_new0(struct control, 1);

    control->paths = paths;
    control->listener = listener;
    control->handle = handle;
    control->data = data;
    start_accepting(control);
    return control;
}

void control_stop(struct control *control)
{
    g_clear_handle_id(&control->accepting, g_source_remove);
    for (GList *link = control->calls; link;) {
        struct control_call *call = link->data;

        link = link->next;
        if (!call->handed_over)
            call_free(call);
    }
}

gboolean control_is_idle(const struct control *control)
{
    return !control->calls;
}

void control_free(struct control *control)
{
    control_stop(control);
    while (control->calls)
        call_free(control->calls->data);
    g_free(control);
}
