#include "store/os/notify.h"

#include <errno.h>
#include <sys/inotify.h>
#include <unistd.h>

static const struct {
    enum notify_kind kind;
    guint32 mask;
} masks[] = {
    {NOTIFY_MADE, IN_CREATE},
    {NOTIFY_DELETED, IN_DELETE},
    {NOTIFY_MOVED_IN, IN_MOVED_TO},
    {NOTIFY_MOVED_OUT, IN_MOVED_FROM},
    {NOTIFY_CHANGED, IN_MODIFY | IN_ATTRIB},
    {NOTIFY_OPENED, IN_OPEN},
    {NOTIFY_SAVED, IN_CLOSE_WRITE},
    {NOTIFY_CLOSED, IN_CLOSE_NOWRITE},
    {NOTIFY_GONE, IN_DELETE_SELF | IN_MOVE_SELF},
    {NOTIFY_OF_FOLDER, IN_ISDIR},
    {NOTIFY_WATCH_ENDED, IN_IGNORED},
    {NOTIFY_LOST, IN_Q_OVERFLOW},
};

int notify_open(void)
{
    return inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

int notify_watch(int fd, const char *path, guint kinds)
{
    guint32 mask = IN_MASK_ADD | (kinds & NOTIFY_NAMES ? IN_ONLYDIR | IN_EXCL_UNLINK : 0);

    for (gsize i = 0; i < G_N_ELEMENTS(masks); i++)
        if (kinds & masks[i].kind)
            mask |= masks[i].mask;
    return inotify_add_watch(fd, path, mask);
}

void notify_unwatch(int fd, int watch)
{
    inotify_rm_watch(fd, watch);
}

static guint kinds_of(guint32 mask)
{
    guint kinds = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(masks); i++)
        if (mask & masks[i].mask)
            kinds |= masks[i].kind;
    return kinds;
}

gboolean notify_read(int fd, void (*heard)(const struct notice *notice, gpointer data),
                     gpointer data)
{
    _Alignas(struct inotify_event) char buffer[16384];
    ssize_t size = read(fd, buffer, sizeof buffer);

    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(buffer + at);

        heard(&(struct notice){event->wd, kinds_of(event->mask), event->len ? event->name : ""},
              data);
        at += (ssize_t)(sizeof *event + event->len);
    }
    return size > 0;
}

const char *notify_explain(int code)
{
    if (code == ENOSPC)
        return "raise fs.inotify.max_user_watches";
    return code == EMFILE ? "raise fs.inotify.max_user_instances" : g_strerror(code);
}
