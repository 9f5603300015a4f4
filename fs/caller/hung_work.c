#include "fs/caller/hung_work.h"

#include "store/base/path.h"

#define MAX_STALLED_SUBJECTS 64

struct hung_work {
    GMutex lock;
    GQueue work; /* of struct stall */
};

struct stall {
    struct hung_work *hung_work;
    char *subject;
    gint64 since;
};

struct hung_work *hung_work_new(void)
{
    struct hung_work *hung_work = g_atomic_rc_box_new0(struct hung_work);

    g_mutex_init(&hung_work->lock);
    return hung_work;
}

static void hung_work_clear(gpointer data)
{
    struct hung_work *hung_work = data;

    g_mutex_clear(&hung_work->lock);
}

void hung_work_free(struct hung_work *hung_work)
{
    g_atomic_rc_box_release_full(hung_work, hung_work_clear);
}

struct stall *hung_work_enter(struct hung_work *hung_work, const char *subject, gint64 since)
{
    struct stall *stall = g_new(struct stall, 1);

    stall->hung_work = g_atomic_rc_box_acquire(hung_work);
    stall->subject = g_strdup(subject);
    stall->since = since;
    g_mutex_lock(&hung_work->lock);
    g_queue_push_tail(&hung_work->work, stall);
    g_mutex_unlock(&hung_work->lock);
    return stall;
}

void hung_work_leave(struct stall *stall)
{
    struct hung_work *hung_work = stall->hung_work;

    g_mutex_lock(&hung_work->lock);
    g_queue_remove(&hung_work->work, stall);
    g_mutex_unlock(&hung_work->lock);
    g_free(stall->subject);
    g_free(stall);
    hung_work_free(hung_work);
}

gboolean hung_work_include(struct hung_work *hung_work, const char *subject, guint milliseconds)
{
    gint64 overdue = g_get_monotonic_time() - milliseconds * G_TIME_SPAN_MILLISECOND;
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean found = FALSE;

    g_mutex_lock(&hung_work->lock);
    for (const GList *link = hung_work->work.head; link && !found; link = link->next) {
        const struct stall *stall = link->data;

        if (stall->since > overdue)
            continue;
        g_hash_table_add(others, stall->subject);
        found = path_below(subject, stall->subject) ||
                g_hash_table_size(others) >= MAX_STALLED_SUBJECTS;
    }
    g_mutex_unlock(&hung_work->lock);
    return found;
}
