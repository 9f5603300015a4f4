#include "tools/cli/running_agents.h"

#include "fs/agents/running.h"
#include "store/base/timers.h"
#include "store/base/worker.h"
#include "store/os/namespace.h"
#include "tools/cli/project_arg.h"

struct search {
    struct paths *paths;
    char *folder;
    struct checkout *checkout;
};

static void search_run(gpointer data)
{
    struct search *search = data;

    search->checkout = project_arg_of_folder(search->paths, search->folder);
}

static void search_free(gpointer data)
{
    struct search *search = data;

    paths_unref(search->paths);
    g_free(search->folder);
    g_clear_pointer(&search->checkout, checkout_free);
    g_free(search);
}

static struct checkout *locate(struct paths *paths, const struct agent *agent)
{
    struct search *search = g_new0(struct search, 1);
    g_autofree char *theirs =
        agent->folder ? g_strdup(agent->folder) : process_read_link(agent->process.pid, "cwd");

    search->paths = paths_ref(paths);
    search->folder = theirs ? namespace_our_path(agent->process.pid, theirs) : NULL;
    if (search->folder && !worker_wait(search_run, search_free, search, PATIENCE_ASIDE_MS))
        return NULL;

    struct checkout *checkout = g_steal_pointer(&search->checkout);
    search_free(search);
    return checkout;
}

/* A launcher and the program that it starts are one session. */
static gboolean is_launched(struct agents *agents, const struct agent *agent)
{
    struct process parent;
    g_autoptr(Agent) launcher = !agent->published && process_read_parent(&agent->process, &parent)
                                    ? agents_examine(agents, &parent, NULL)
                                    : NULL;

    return launcher && launcher->client == agent->client;
}

GPtrArray *running_agents_checkouts(struct paths *paths)
{
    GPtrArray *checkouts = g_ptr_array_new_with_free_func((GDestroyNotify)checkout_free);
    g_autoptr(GArray) processes = process_list_own();
    struct agents *agents = agents_new(paths->client_dir);

    for (guint i = 0; i < processes->len; i++) {
        g_autoptr(Agent) agent =
            agents_examine(agents, &g_array_index(processes, struct process, i), NULL);
        struct checkout *checkout =
            agent && !is_launched(agents, agent) ? locate(paths, agent) : NULL;

        if (checkout)
            g_ptr_array_add(checkouts, checkout);
    }
    agents_free(agents);
    return checkouts;
}
