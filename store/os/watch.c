#include "store/os/watch.h"

#include <glib-unix.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/os/fd.h"

#define NAME_EVENTS (IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO)
#define EVENTS (NAME_EVENTS | IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE | IN_EXCL_UNLINK | IN_ONLYDIR)

/* Enough to empty the kernel's queue at its default length, yet a flood cannot hold the loop. */
#define READS_PER_POLL 64

struct watch_tree {
    GHashTable *paths; /* by watch descriptor, which two watches of one folder share */
    watch_tree_func changed;
    gpointer data;
};

static struct {
    GMutex lock; /* also guards every watch's `paths` */
    GList *watches;
    int fd; /* open from the first watch_tree_add() until there is no watch */
    guint source;
} shared = {.fd = -1};

static void release(const struct watch_tree *watch, gpointer descriptor)
{
    for (GList *link = shared.watches; link; link = link->next) {
        struct watch_tree *other = link->data;

        if (other != watch && g_hash_table_contains(other->paths, descriptor))
            return;
    }
    inotify_rm_watch(shared.fd, GPOINTER_TO_INT(descriptor));
}

static void forget(struct watch_tree *watch, const char *root)
{
    GHashTableIter iter;
    gpointer descriptor, path;

    g_hash_table_iter_init(&iter, watch->paths);
    while (g_hash_table_iter_next(&iter, &descriptor, &path)) {
        if (path_below(path, root)) {
            release(watch, descriptor);
            g_hash_table_iter_remove(&iter);
        }
    }
}

static void report_name(struct watch_tree *watch, const char *folder,
                        const struct inotify_event *event)
{
    g_autofree char *path = path_join(folder, event->name);
    gboolean is_folder = (event->mask & IN_ISDIR) != 0;
    gboolean renames = (event->mask & NAME_EVENTS) != 0;

    if (renames)
        watch->changed(folder, FALSE, watch->data);
    watch->changed(path, renames || !is_folder, watch->data);
    if (is_folder && (event->mask & IN_MOVED_FROM))
        forget(watch, path);
}

static void report(struct watch_tree *watch, const struct inotify_event *event)
{
    const char *folder = g_hash_table_lookup(watch->paths, GINT_TO_POINTER(event->wd));

    if (event->mask & IN_Q_OVERFLOW)
        watch->changed("", TRUE, watch->data);
    else if (!folder)
        return;
    else if (event->mask & IN_IGNORED)
        g_hash_table_remove(watch->paths, GINT_TO_POINTER(event->wd));
    else if (event->len == 0)
        watch->changed(folder, FALSE, watch->data);
    else if (!g_str_has_prefix(event->name, TEMPORARY_PREFIX))
        report_name(watch, folder, event);
}

static gboolean read_events(void)
{
    _Alignas(struct inotify_event) char buffer[16384];
    ssize_t size = read(shared.fd, buffer, sizeof buffer);

    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(buffer + at);

        for (GList *link = shared.watches; link; link = link->next)
            report(link->data, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
    return size > 0;
}

void watch_tree_poll(void)
{
    g_mutex_lock(&shared.lock);
    for (int i = 0; shared.fd >= 0 && i < READS_PER_POLL; i++)
        if (!read_events())
            break;
    g_mutex_unlock(&shared.lock);
}

static gboolean on_readable(int fd G_GNUC_UNUSED, GIOCondition condition G_GNUC_UNUSED,
                            gpointer data G_GNUC_UNUSED)
{
    watch_tree_poll();
    return G_SOURCE_CONTINUE;
}

struct watch_tree *watch_tree_new(watch_tree_func changed, gpointer data)
{
    struct watch_tree *watch = g_new(struct watch_tree, 1);

    *watch = (struct watch_tree){g_hash_table_new_full(NULL, NULL, NULL, g_free), changed, data};
    g_mutex_lock(&shared.lock);
    shared.watches = g_list_prepend(shared.watches, watch);
    g_mutex_unlock(&shared.lock);
    return watch;
}

void watch_tree_free(struct watch_tree *watch)
{
    g_mutex_lock(&shared.lock);
    forget(watch, "");
    shared.watches = g_list_remove(shared.watches, watch);
    if (!shared.watches && shared.fd >= 0) {
        g_clear_handle_id(&shared.source, g_source_remove);
        close(shared.fd);
        shared.fd = -1;
    }
    g_mutex_unlock(&shared.lock);
    g_hash_table_unref(watch->paths);
    g_free(watch);
}

static gboolean add_locked(struct watch_tree *watch, int fd, const char *path, GError **error)
{
    g_autofree char *name = fd_path(fd);

    if (shared.fd < 0) {
        shared.fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
        if (shared.fd < 0)
            return failure_errno(error, "cannot be watched (see fs.inotify.max_user_instances)");
        shared.source = g_unix_fd_add(shared.fd, G_IO_IN, on_readable, NULL);
    }
    int descriptor = inotify_add_watch(shared.fd, name, EVENTS);
    if (descriptor < 0 && errno == ENOSPC)
        return failure(error, ENOSPC, "cannot be watched; raise fs.inotify.max_user_watches");
    if (descriptor < 0)
        return failure_errno(error, "cannot be watched");
    g_hash_table_insert(watch->paths, GINT_TO_POINTER(descriptor), g_strdup(path));
    return TRUE;
}

gboolean watch_tree_add(struct watch_tree *watch, int fd, const char *path, GError **error)
{
    g_mutex_lock(&shared.lock);
    gboolean ok = add_locked(watch, fd, path, error);
    g_mutex_unlock(&shared.lock);
    return ok;
}
