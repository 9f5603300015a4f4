#include "fs/agents/clients.h"

#include "fs/agents/programs.h"

/* None of this is promised by the clients. One that is not recognised counts as a shell. */
static const struct client clients[] = {
    {
        .name = "claude",
        .commands = {"*/claude", "*/claude-code/cli.js"},
        .executables = {"*/claude", "*/claude.exe", "*/claude/versions/*"},
        .id_variable = "CLAUDE_CODE_SESSION_ID",
        .pid_variable = "CLAUDE_PID",
        .one_shot = {"-p", "--print"},
        .driven = {"--input-format=stream-json"},
        .resuming = {"-c", "--continue", "-r", "--resume", "--resume=*"},
        .hook_variable = "AI_AGENT",
        .hook_value = "*_harness",
        .imports = TRUE,
        .loads_memory = TRUE,
        .command_bytes = 30000,
        .read_bytes = 75000, /* 25,000 tokens of dense text */
        .hook_bytes = 10000,
    },
    {
        .name = "codex",
        .commands = {"*/codex", "*/codex.js", "*/codex-*-unknown-linux-*"},
        .id_variable = "CODEX_THREAD_ID",
        .one_shot = {"exec"},
        .resuming = {"resume"},
        .command_bytes = 40000,
        .hook_bytes = 10000,
    },
    {
        .name = "gemini",
        .commands = {"*/gemini", "*/gemini.js", "*/gemini-cli/dist/index.js"},
        .one_shot = {"-p", "--prompt"},
        .command_bytes = 40000,
    },
    {
        .name = "opencode",
        .commands = {"*/opencode", "*/.opencode"},
        .pid_variable = "OPENCODE_PID",
        .one_shot = {"run"},
        .imports = TRUE,
        .command_bytes = 50000,
        .read_bytes = 50000,
    },
};

const struct client *client_with_session_files(void)
{
    return &clients[0];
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

const struct client *client_of_command(const char *const *argv, const char *executable)
{
    /* Claude Code's binary is also its rg, ugrep and bfs, and runs as those under their names. */
    if (!argv[0] || program_traits(argv))
        return NULL;

    g_autofree char *command = g_strconcat("/", command_or_script(argv), NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(clients); i++)
        if (matches_any(clients[i].commands, command) ||
            matches_any(clients[i].executables, executable))
            return &clients[i];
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
        if (announced_pid(&clients[i], environment) == pid)
            return &clients[i];
    return NULL;
}

const char *client_session_id(const struct client *client, pid_t pid, char **environment)
{
    pid_t announced = announced_pid(client, environment);

    /* Another pid means that the id is inherited from an agent that started this one. */
    if (!client->id_variable || (announced && announced != pid))
        return NULL;
    const char *id = g_environ_getenv(environment, client->id_variable);
    return id && *id ? id : NULL;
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

    return (struct client_run){
        .is_one_shot = has_argument(argv, client->one_shot) && !has_argument(argv, client->driven),
        .is_resumed = has_argument(argv, client->resuming),
        .in_hook = sign && g_pattern_match_simple(client->hook_value, sign),
    };
}

gboolean client_uses_variable(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(clients); i++)
        if (g_strcmp0(name, clients[i].id_variable) == 0 ||
            g_strcmp0(name, clients[i].pid_variable) == 0 ||
            g_strcmp0(name, clients[i].hook_variable) == 0)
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
