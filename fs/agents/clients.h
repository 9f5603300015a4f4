/*
 * The agent clients, and how to tell one of their processes. Nothing here looks at one.
 *
 * Each client has a file with its `struct client`. None of that is promised by the clients, so
 * tests/client runs the real ones. One that is not recognised counts as a shell.
 */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <sys/types.h>

/* A member that does not apply is empty. */
struct client {
    const char *name;
    const char *commands[5];    /* patterns for "/" and argv[0], or the script that node runs */
    const char *executables[4]; /* patterns for its file, whatever the command is called */
    const char
        *helper_argument;      /* the first argument of a process that does its file tools' work */
    const char *folder_option; /* gives the session's folder, in the command of a child */

    /* What it gives its children. */
    const char *id_variables[3]; /* the session's id is in the first that is set */
    const char *pid_variable;
    const char *sign_variable;              /* says only that they are its children */
    const char *hook_variable, *hook_value; /* a pattern that only its hooks' variable matches */

    /* Patterns for one argument, or for two with '=' between them. */
    const char *one_shot[4];              /* it is given a prompt, answers, and ends */
    const char *driven[2];                /* unless a program talks to it, as an editor does */
    const char *resuming[7];              /* it goes on with an earlier session */
    const char *serving[4];               /* it runs many sessions at once, as hosted.h describes */
    const char *serving_terminals[2];     /* and those are the sessions of its other processes */
    gint64 (*time_of_id)(const char *id); /* when that session began, or 0 */

    /*
     * The flags of its own opens tell a look from a read, and a plain one is a load that nobody
     * asked for. Any other client's own open may be only a look.
     */
    gboolean imports;

    /* A file says which session each of its processes is in, so its hooks need not. */
    gboolean has_session_file;

    /* It gives the model MEMORY.md by itself. Any other is briefed by its start hook. */
    gboolean loads_memory;
    gboolean needs_real_paths; /* else it is told of the memory as .baton/memory */
    const char *memory_tool;   /* what it must write memory with, if its usual tool will not do */

    /* How many bytes reach the model whole from a command, its read tool and a hook; 0 for any. */
    gsize command_bytes, read_bytes, hook_bytes;

    /* It drops what a hook says at /clear, so that start has to wait for the first prompt. */
    gboolean starts_late;

    /* These change a hook's JSON to the form of hook_json.h, and the answer from it. */
    void (*translate_event)(json_t *payload);
    void (*translate_answer)(json_t *answer);
};

extern const struct client claude_client, codex_client, copilot_client, gemini_client,
    opencode_client;

/* How a client was started, and how it started a process. */
struct client_run {
    gboolean is_one_shot, is_resumed;
    gboolean is_server, serves_terminals;
    gboolean in_hook;
};

/* NULL if there is none. */
const struct client *client_named(const char *name);

/* Hook events come in Claude Code's form, so that is who NULL, an unknown client, is taken for. */
const struct client *client_or_usual(const struct client *client);

/* Whether this is the command of some client's helper. `argv` may be NULL. */
gboolean client_is_helper(const char *const *argv);

/* The client that this process is, or NULL. `executable` may be NULL. */
const struct client *client_of_command(const char *const *argv, const char *executable);

/* The client that a descendant's environment says has this pid, or NULL. */
const struct client *client_of_pid(char **environment, pid_t pid);

/* The session id that this client, with this pid, gave a descendant. NULL if it gave none. */
const char *client_session_id(const struct client *client, pid_t pid, char **environment);

/* `argv` is the client's, and `environment` that of one of its descendants. Either may be NULL. */
struct client_run client_run_of(const struct client *client, char **argv, char **environment);

/* Whether any client identifies itself through this variable. */
gboolean client_uses_variable(const char *name);

/* Whether the environment has such a variable. */
gboolean client_is_announced(char **environment);
