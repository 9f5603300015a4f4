#include "fs/agents/clients.h"

#include "fs/agents/programs.h"

static const struct client *const clients[] = {&claude_client, &codex_client, &copilot_client,
                                               &gemini_client, &opencode_client};

const struct client *client_named(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(clients); i++)
        if (g_str_equal(name, clients[i]->name))
            return clients[i];
    return NULL;
}

static gboolean matches_any(const char *const *patterns, const char *path)
{
    for (; path && *patterns; patterns++)
        if (g_pattern_match_simple(*patterns, path))
            return TRUE;
    return FALSE;
}

static const char *command_or_script(const char *const *argv)
{
    static const char *const runtimes[] = {"node", "nodejs", "bun", NULL};
    g_autofree char *name = program_name(argv);

    if (g_strv_contains(runtimes, name))
        for (const char *const *argument = argv + 1; *argument; argument++)
            if (**argument != '-')
                return *argument;
    return argv[0];
}

const struct client *client_or_usual(const struct client *client)
{
    return client ? client : &claude_client;
}

gboolean client_is_helper(const char *const *argv)
{
    for (gsize i = 0; argv && argv[0] && argv[1] && i < G_N_ELEMENTS(clients); i++)
        if (g_strcmp0(argv[1], clients[i]->helper_argument) == 0)
            return TRUE;
    return FALSE;
}

const struct client *client_of_command(const char *const *argv, const char *executable)
{
    /* Claude Code's binary is also its rg, ugrep and bfs, and runs as those under their names. */
    if (!argv[0] || program_traits(argv) || client_is_helper(argv))
        return NULL;

    g_autofree char *command = g_strconcat("/", command_or_script(argv), NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(clients); i++)
        if (matches_any(clients[i]->commands, command) ||
            matches_any(clients[i]->executables, executable))
            return clients[i];
    return NULL;
}

static pid_t announced_pid(const struct client *client, char **environment)
{
    const char *value =
        client->pid_variable ? g_environ_getenv(environment, client->pid_variable) : NULL;

    return value ? (pid_t)g_ascii_strtoll(value, NULL, 10) : 0;
}

const struct client *client_of_pid(char **environment, pid_t pid)
{
    for (gsize i = 0; i < G_N_ELEMENTS(clients); i++)
        if (announced_pid(clients[i], environment) == pid)
            return clients[i];
    return NULL;
}

const char *client_session_id(const struct client *client, pid_t pid, char **environment)
{
    pid_t announced = announced_pid(client, environment);

    /* Another pid means that the id is inherited from an agent that started this one. */
    if (announced && announced != pid)
        return NULL;
    for (const char *const *name = client->id_variables; *name; name++) {
        const char *id = g_environ_getenv(environment, *name);

        if (id && *id)
            return id;
    }
    return NULL;
}

static gboolean has_argument(char **argv, const char *const *patterns)
{
    for (guint i = 1; argv && argv[0] && argv[i]; i++) {
        g_autofree char *pair = g_strconcat(argv[i], "=", argv[i + 1], NULL);

        if (matches_any(patterns, argv[i]) || matches_any(patterns, pair))
            return TRUE;
    }
    return FALSE;
}

struct client_run client_run_of(const struct client *client, char **argv, char **environment)
{
    const char *sign =
        client->hook_variable ? g_environ_getenv(environment, client->hook_variable) : NULL;
    gboolean has_prompt = has_argument(argv, client->one_shot);

    return (struct client_run){
        .is_one_shot = has_prompt && !has_argument(argv, client->driven),
        .is_server = !has_prompt && has_argument(argv, client->serving),
        .serves_terminals = has_argument(argv, client->serving_terminals),
        .is_resumed = has_argument(argv, client->resuming),
        .in_hook = sign && g_pattern_match_simple(client->hook_value, sign),
    };
}

gboolean client_uses_variable(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(clients); i++)
        if (g_strv_contains(clients[i]->id_variables, name) ||
            g_strcmp0(name, clients[i]->sign_variable) == 0 ||
            g_strcmp0(name, clients[i]->pid_variable) == 0 ||
            g_strcmp0(name, clients[i]->hook_variable) == 0)
            return TRUE;
    return FALSE;
}

gboolean client_is_announced(char **environment)
{
    for (char **entry = environment; entry && *entry; entry++) {
        g_autofree char *name = g_strndup(*entry, strcspn(*entry, "="));

        if (client_uses_variable(name))
            return TRUE;
    }
    return FALSE;
}
