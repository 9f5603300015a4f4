#include "store/os/watch.h"

#include <glib-unix.h>
#include <unistd.h>

#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/os/fd.h"
#include "store/os/notify.h"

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
    notify_unwatch(shared.fd, GPOINTER_TO_INT(descriptor));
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

static void report_name(struct watch_tree *watch, const char *folder, const struct notice *notice)
{
    g_autofree char *path = path_join(folder, notice->name);
    gboolean is_folder = (notice->kinds & NOTIFY_OF_FOLDER) != 0;
    gboolean renames = (notice->kinds & NOTIFY_NAMES) != 0;

    if (renames)
        watch->changed(folder, FALSE, watch->data);
    watch->changed(path, renames || !is_folder, watch->data);
    if (is_folder && (notice->kinds & NOTIFY_MOVED_OUT))
        forget(watch, path);
}

static void report(struct watch_tree *watch, const struct notice *notice)
{
    const char *folder = g_hash_table_lookup(watch->paths, GINT_TO_POINTER(notice->watch));

    if (notice->kinds & NOTIFY_LOST)
        watch->changed("", TRUE, watch->data);
    else if (!folder)
        return;
    else if (notice->kinds & NOTIFY_WATCH_ENDED)
        g_hash_table_remove(watch->paths, GINT_TO_POINTER(notice->watch));
    else if (!*notice->name)
        watch->changed(folder, FALSE, watch->data);
    else if (!g_str_has_prefix(notice->name, TEMPORARY_PREFIX))
        report_name(watch, folder, notice);
}

static void report_to_all(const struct notice *notice, G_GNUC_UNUSED gpointer data)
{
    for (GList *link = shared.watches; link; link = link->next)
        report(link->data, notice);
}

void watch_tree_poll(void)
{
    g_mutex_lock(&shared.lock);
    for (int i = 0; shared.fd >= 0 && i < READS_PER_POLL; i++)
        if (!notify_read(shared.fd, report_to_all, NULL))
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

static gboolean cannot_watch(GError **error)
{
    int code = errno;

    return failure(error, code, "cannot be watched: %s", notify_explain(code));
}

static gboolean add_locked(struct watch_tree *watch, int fd, const char *path, GError **error)
{
    g_autofree char *name = fd_path(fd);

    if (shared.fd < 0) {
        shared.fd = notify_open();
        if (shared.fd < 0)
            return cannot_watch(error);
        shared.source = g_unix_fd_add(shared.fd, G_IO_IN, on_readable, NULL);
    }
    int descriptor = notify_watch(shared.fd, name, NOTIFY_NAMES | NOTIFY_CHANGED | NOTIFY_SAVED);
    if (descriptor < 0)
        return cannot_watch(error);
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
