#include "fs/agents/hosted.h"

#include "store/base/bytes.h"

struct guest {
    char *server; /* its process's key */
    char *id, *folder, *owner;
    gint64 started;
    gboolean has_hooks;
    guint64 turn; /* the highest is the latest */
};

struct hosted {
    GMutex lock;
    GPtrArray *guests; /* kept while their server runs, since a hook may come long after the end */
    guint64 turns;
};

static void guest_free(gpointer data)
{
    struct guest *guest = data;

    g_free(guest->server);
    g_free(guest->id);
    g_free(guest->folder);
    g_free(guest->owner);
    g_free(guest);
}

struct hosted *hosted_new(void)
{
    struct hosted *hosted = g_new0(struct hosted, 1);

    g_mutex_init(&hosted->lock);
    hosted->guests = g_ptr_array_new_with_free_func(guest_free);
    return hosted;
}

void hosted_free(struct hosted *hosted)
{
    g_mutex_clear(&hosted->lock);
    g_ptr_array_unref(hosted->guests);
    g_free(hosted);
}

static gboolean is_terminal(const struct process *process, const struct client *client,
                            const char *folder)
{
    if (!process->terminal || process->forked || !g_str_equal(process->comm, client->name))
        return FALSE;

    g_autofree char *cwd = process_read_link(process->pid, "cwd");
    if (g_strcmp0(cwd, folder) != 0)
        return FALSE;

    g_auto(GStrv) argv = process_read_strings(process->pid, "cmdline");
    struct client_run run = client_run_of(client, argv, NULL);
    return !run.is_server && !run.is_one_shot;
}

/* An array of struct process: the terminals that a session in this folder may be shown in. */
static GArray *find_terminals(const struct agent *server, const char *folder)
{
    GArray *found = server->run.serves_terminals && folder
                        ? process_list_own()
                        : g_array_new(FALSE, FALSE, sizeof(struct process));

    for (guint i = found->len; i-- > 0;)
        if (!is_terminal(&g_array_index(found, struct process, i), server->client, folder))
            g_array_remove_index_fast(found, i);
    return found;
}

static gboolean has_guest(const struct hosted *hosted, const struct process *terminal)
{
    g_autofree char *key = process_key(terminal);

    for (guint i = 0; i < hosted->guests->len; i++)
        if (g_strcmp0(((struct guest *)hosted->guests->pdata[i])->owner, key) == 0)
            return TRUE;
    return FALSE;
}

/*
 * A terminal makes its first session as it starts, so that is the next to begin after it. A later
 * one could be any terminal's, unless there is only one. NULL in doubt.
 */
static const struct process *choose_terminal(const struct hosted *hosted, const GArray *terminals,
                                             gint64 began, gboolean has_lost_one)
{
    const struct process *last = NULL;

    for (guint i = 0; i < terminals->len; i++) {
        const struct process *one = &g_array_index(terminals, struct process, i);

        if (terminals->len == 1 ||
            (process_start_time(one) <= began && (!last || one->ticks > last->ticks)))
            last = one;
    }
    return last && ((terminals->len == 1 && !has_lost_one) || !has_guest(hosted, last)) ? last
                                                                                        : NULL;
}

static void lodge(struct hosted *hosted, struct guest *guest, const struct agent *server,
                  const GArray *terminals)
{
    const struct client *client = server->client;
    gint64 began = guest->id && client->time_of_id ? client->time_of_id(guest->id) : 0;
    const struct process *terminal =
        choose_terminal(hosted, terminals, began, guest->owner != NULL);

    text_replace(&guest->owner, terminal
                                    ? process_key(terminal)
                                    : process_key_of_part(&server->process,
                                                          guest->id ? guest->id : guest->folder));
    guest->started = terminal ? MAX(began, process_start_time(terminal)) : began;
}

static struct guest *find(const struct hosted *hosted, const char *server, const char *id,
                          const char *folder)
{
    struct guest *latest = NULL;

    for (guint i = 0; i < hosted->guests->len; i++) {
        struct guest *guest = hosted->guests->pdata[i];

        if (!g_str_equal(guest->server, server))
            continue;
        if (id && g_strcmp0(guest->id, id) == 0)
            return guest;
        if (!id && (!folder || g_strcmp0(guest->folder, folder) == 0) &&
            (!latest || guest->turn >= latest->turn) && process_is_running(guest->owner))
            latest = guest;
    }
    return latest;
}

/* With no id, it stands for the sessions of its folder that have not been heard of. */
static struct guest *admit(struct hosted *hosted, const char *server, const char *id)
{
    struct guest *guest = g_new0(struct guest, 1);

    for (guint i = hosted->guests->len; i-- > 0;)
        if (!process_is_running(((struct guest *)hosted->guests->pdata[i])->server))
            g_ptr_array_remove_index(hosted->guests, i);
    guest->server = g_strdup(server);
    guest->id = g_strdup(id);
    return guest;
}

/* One whose terminal has gone may be resumed in another. Its last hook is no sign of that. */
static gboolean needs_lodging(const struct guest *guest, const struct clues *clues)
{
    return !guest ||
           (!(clues->event && clues->event->kind == HOOK_END) && !process_is_running(guest->owner));
}

/* Without hooks nothing is announced, and a session's last command has to do. */
static void hear(struct hosted *hosted, struct guest *guest, const char *folder,
                 const struct clues *clues)
{
    if (clues->event || !guest->has_hooks)
        text_replace(&guest->folder, g_strdup(folder));
    guest->has_hooks |= clues->event != NULL;
    if (clues->announces_file || !guest->has_hooks)
        guest->turn = ++hosted->turns;
}

void hosted_place(struct hosted *hosted, struct agent *server, const char *id,
                  const struct clues *clues)
{
    g_autofree char *key = process_key(&server->process);
    const char *folder = server->folder ? server->folder : clues->cwd;
    g_autoptr(GArray) terminals = NULL;
    struct guest *guest;

    /* The search can wait for a process, so the lock is not held meanwhile. */
    g_mutex_lock(&hosted->lock);
    while (needs_lodging(guest = find(hosted, key, id, folder), clues) && !terminals) {
        g_mutex_unlock(&hosted->lock);
        terminals = find_terminals(server, folder);
        g_mutex_lock(&hosted->lock);
    }

    gboolean is_new = !guest, lodges = needs_lodging(guest, clues) && terminals;
    if (is_new)
        guest = admit(hosted, key, id);
    if (is_new || id)
        hear(hosted, guest, folder, clues);
    if (lodges)
        lodge(hosted, guest, server, terminals);

    text_replace(&server->id, g_strdup(guest->id));
    text_replace(&server->folder, g_strdup(guest->folder));
    text_replace(&server->owner, g_strdup(guest->owner));
    server->started = guest->started;
    if (is_new && id)
        g_ptr_array_add(hosted->guests, guest);
    else if (is_new)
        guest_free(guest);
    g_mutex_unlock(&hosted->lock);
}
