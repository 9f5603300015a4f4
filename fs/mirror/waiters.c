#include "fs/mirror/waiters.h"

struct waiter {
    enum mirror_goal goal;
    guint64 scan;
    mirror_func done;
    gpointer data;
    GError *error;
};

void waiters_add(GQueue *waiters, enum mirror_goal goal, guint64 scan, mirror_func done,
                 gpointer data)
{
    struct waiter waiter = {goal, scan, done, data, NULL};

    g_queue_push_tail(waiters, g_memdup2(&waiter, sizeof waiter));
}

static gboolean call_back(gpointer data)
{
    g_autofree struct waiter *waiter = data;

    waiter->done(waiter->error, waiter->data);
    g_clear_error(&waiter->error);
    return G_SOURCE_REMOVE;
}

void waiters_answer(GQueue *waiters, enum mirror_goal goal, guint64 scan, const GError *error)
{
    for (GList *link = waiters->head, *next; link; link = next) {
        struct waiter *waiter = link->data;

        next = link->next;
        if (waiter->goal != goal || waiter->scan > scan)
            continue;
        waiter->error = error ? g_error_copy(error) : NULL;
        g_queue_delete_link(waiters, link);
        g_idle_add_full(G_PRIORITY_DEFAULT, call_back, waiter, NULL);
    }
}

gboolean waiters_want(const GQueue *waiters, enum mirror_goal goal)
{
    for (const GList *link = waiters->head; link; link = link->next)
        if (((const struct waiter *)link->data)->goal == goal)
            return TRUE;
    return FALSE;
}

gboolean waiters_want_a_copy(const GQueue *waiters)
{
    return waiters_want(waiters, MIRROR_ADOPTED) || waiters_want(waiters, MIRROR_COPIED) ||
           waiters_want(waiters, MIRROR_COMPLETE);
}
