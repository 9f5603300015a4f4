#include "fs/agents/running.h"

#include "fs/agents/claude_session.h"

struct agents {
    char *client_dir;
    GMutex lock;
    GHashTable *known; /* process key to struct agent, for those whose id has been seen */
};

void agent_free(struct agent *agent)
{
    g_free(agent->id);
    g_free(agent->folder);
    g_bytes_unref(agent->session_file);
    g_free(agent);
}

static struct agent *agent_new(const struct client *client, const char *id, const char *folder,
                               gboolean published)
{
    struct agent *agent = g_new0(struct agent, 1);

    agent->client = client;
    agent->id = g_strdup(id);
    agent->folder = g_strdup(folder);
    agent->published = published;
    return agent;
}

struct agents *agents_new(const char *client_dir)
{
    struct agents *agents = g_new0(struct agents, 1);

    agents->client_dir = g_strdup(client_dir);
    agents->known =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)agent_free);
    g_mutex_init(&agents->lock);
    return agents;
}

void agents_free(struct agents *agents)
{
    g_mutex_clear(&agents->lock);
    g_hash_table_unref(agents->known);
    g_free(agents->client_dir);
    g_free(agents);
}

static gboolean has_ended(gpointer key, G_GNUC_UNUSED gpointer agent, G_GNUC_UNUSED gpointer data)
{
    return !process_is_running(key);
}

static void remember(struct agents *agents, const char *key, const struct agent *agent)
{
    struct agent *copy = agent_new(agent->client, agent->id, agent->folder, agent->published);

    g_mutex_lock(&agents->lock);
    if (!g_hash_table_contains(agents->known, key))
        g_hash_table_foreach_remove(agents->known, has_ended, NULL);
    g_hash_table_replace(agents->known, g_strdup(key), copy);
    g_mutex_unlock(&agents->lock);
}

static struct agent *recall(struct agents *agents, const char *key)
{
    g_mutex_lock(&agents->lock);
    const struct agent *known = g_hash_table_lookup(agents->known, key);
    struct agent *agent =
        known ? agent_new(known->client, known->id, known->folder, known->published) : NULL;
    g_mutex_unlock(&agents->lock);
    return agent;
}

static const struct client *client_of_process(const struct process *process)
{
    if (process->forked)
        return NULL;

    g_auto(GStrv) argv = process_read_strings(process->pid, "cmdline");
    g_autofree char *executable = process_read_link(process->pid, "exe");

    /* An update replaces the binary under the clients that are running. */
    if (executable && g_str_has_suffix(executable, " (deleted)"))
        *strrchr(executable, ' ') = '\0';
    return argv ? client_of_command((const char *const *)argv, executable) : NULL;
}

/* For a process that has not said what its session is. */
static struct agent *recognise(const struct process *process, const struct session_file *file,
                               char **environment)
{
    const struct client *client = file->state == SESSION_FILE_TORN
                                      ? client_with_session_files()
                                      : client_of_pid(environment, process->pid);

    if (!client)
        client = client_of_process(process);
    return client ? agent_new(client, NULL, NULL, FALSE) : NULL;
}

struct agent *agents_examine(struct agents *agents, const struct process *process,
                             char **environment)
{
    g_autoptr(SessionFile) file = claude_session_load(agents->client_dir, process);
    g_autofree char *key = process_key(process);
    struct agent *agent;

    if (file->state == SESSION_FILE_WHOLE) {
        agent = agent_new(client_with_session_files(), file->id, file->folder, TRUE);
        remember(agents, key, agent);
    } else if (!(agent = recall(agents, key)) && !(agent = recognise(process, file, environment))) {
        return NULL;
    }

    /* A variable dates from the start of a child, which can outlive a /clear. The file is newer. */
    const char *id = client_session_id(agent->client, process->pid, environment);
    if (id && !agent->published) {
        g_free(agent->id);
        agent->id = g_strdup(id);
        remember(agents, key, agent);
    }
    agent->process = *process;
    agent->session_file = g_steal_pointer(&file->bytes);
    return agent;
}
