#include "fs/caller/hung_work.h"

#include "store/base/path.h"

#define MAX_STALLED_SUBJECTS 64

struct stalls {
    GMutex lock;
    GQueue work; /* of struct stall */
};

struct stall {
    struct stalls *stalls;
    char *subject;
    gint64 since;
};

struct stalls *stalls_new(void)
{
    struct stalls *stalls = g_atomic_rc_box_new0(struct stalls);

    g_mutex_init(&stalls->lock);
    return stalls;
}

static void stalls_clear(gpointer data)
{
    struct stalls *stalls = data;

    g_mutex_clear(&stalls->lock);
}

void stalls_free(struct stalls *stalls)
{
    g_atomic_rc_box_release_full(stalls, stalls_clear);
}

struct stall *stalls_enter(struct stalls *stalls, const char *subject, gint64 since)
{
    struct stall *stall = g_new(struct stall, 1);

    stall->stalls = g_atomic_rc_box_acquire(stalls);
    stall->subject = g_strdup(subject);
    stall->since = since;
    g_mutex_lock(&stalls->lock);
    g_queue_push_tail(&stalls->work, stall);
    g_mutex_unlock(&stalls->lock);
    return stall;
}

void stalls_leave(struct stall *stall)
{
    struct stalls *stalls = stall->stalls;

    g_mutex_lock(&stalls->lock);
    g_queue_remove(&stalls->work, stall);
    g_mutex_unlock(&stalls->lock);
    g_free(stall->subject);
    g_free(stall);
    stalls_free(stalls);
}

gboolean stalls_include(struct stalls *stalls, const char *subject, guint milliseconds)
{
    gint64 overdue = g_get_monotonic_time() - milliseconds * G_TIME_SPAN_MILLISECOND;
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean found = FALSE;

    g_mutex_lock(&stalls->lock);
    for (const GList *link = stalls->work.head; link && !found; link = link->next) {
        const struct stall *stall = link->data;

        if (stall->since > overdue)
            continue;
        g_hash_table_add(others, stall->subject);
        found = path_below(subject, stall->subject) ||
                g_hash_table_size(others) >= MAX_STALLED_SUBJECTS;
    }
    g_mutex_unlock(&stalls->lock);
    return found;
}
