/* Long work on the event loop, which takes turns with everybody's requests. */
#include "fs/core/rules.h"
#include "store/base/timers.h"

struct work {
    struct tree *tree;
    tree_slice_func *slice;
    tree_ended_func *ended;
    gpointer data;
};

static void take_turn(gpointer data)
{
    struct work *work = data;
    gint64 deadline = g_get_monotonic_time() + TREE_TURN_US;
    g_autoptr(GError) error = NULL;
    gboolean complete = FALSE;

    while (work->slice(work->data, &complete, &error) && !complete)
        if (g_get_monotonic_time() >= deadline) {
            work->tree->host.give_way(take_turn, work, work->tree->host.data);
            return;
        }
    work->ended(error, work->data);
    g_free(work);
}

void tree_in_slices(struct tree *tree, tree_slice_func *slice, tree_ended_func *ended,
                    gpointer data)
{
    struct work work = {tree, slice, ended, data};

    tree->host.give_way(take_turn, g_memdup2(&work, sizeof work), tree->host.data);
}

struct catching_up {
    struct tree *tree;
    tree_catch_up_func *turn;
    gint64 deadline;
    tree_ready_func done;
    gpointer data;
};

static gboolean catch_up(gpointer data, gboolean *complete, GError **error)
{
    struct catching_up *c = data;

    *complete = g_get_monotonic_time() >= c->deadline;
    return *complete || c->turn(c->tree, complete, error);
}

static void end_catching_up(G_GNUC_UNUSED const GError *error, gpointer data)
{
    g_autofree struct catching_up *c = data;

    c->done(c->data);
}

void tree_catch_up(struct tree *tree, tree_catch_up_func *turn, tree_ready_func done, gpointer data)
{
    struct catching_up c = {tree, turn, g_get_monotonic_time() + CATCH_UP_PATIENCE_US, done, data};

    tree_in_slices(tree, catch_up, end_catching_up, g_memdup2(&c, sizeof c));
}
