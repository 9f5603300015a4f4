#include "fs/caller/hung_work.h"

#include "store/base/path.h"

#define MAX_HUNG_SUBJECTS 64

struct hung_work {
    GMutex lock;
    GQueue work; /* of struct work_under_way */
};

struct work_under_way {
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

struct work_under_way *hung_work_enter(struct hung_work *hung_work, const char *subject,
                                       gint64 since)
{
    struct work_under_way *under_way = g_new(struct work_under_way, 1);

    under_way->hung_work = g_atomic_rc_box_acquire(hung_work);
    under_way->subject = g_strdup(subject);
    under_way->since = since;
    g_mutex_lock(&hung_work->lock);
    g_queue_push_tail(&hung_work->work, under_way);
    g_mutex_unlock(&hung_work->lock);
    return under_way;
}

void hung_work_leave(struct work_under_way *under_way)
{
    struct hung_work *hung_work = under_way->hung_work;

    g_mutex_lock(&hung_work->lock);
    g_queue_remove(&hung_work->work, under_way);
    g_mutex_unlock(&hung_work->lock);
    g_free(under_way->subject);
    g_free(under_way);
    hung_work_free(hung_work);
}

gboolean hung_work_include(struct hung_work *hung_work, const char *subject, guint milliseconds)
{
    gint64 overdue = g_get_monotonic_time() - milliseconds * G_TIME_SPAN_MILLISECOND;
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean found = FALSE;

    g_mutex_lock(&hung_work->lock);
    for (const GList *link = hung_work->work.head; link && !found; link = link->next) {
        const struct work_under_way *under_way = link->data;

        if (under_way->since > overdue)
            continue;
        g_hash_table_add(others, under_way->subject);
        found = path_below(subject, under_way->subject) ||
                g_hash_table_size(others) >= MAX_HUNG_SUBJECTS;
    }
    g_mutex_unlock(&hung_work->lock);
    return found;
}
