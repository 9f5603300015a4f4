/* The agent clients, and how to tell one of their processes. Nothing here looks at one. */
#pragma once

#include <glib.h>
#include <sys/types.h>

struct client {
    const char *name;
    const char *commands[4];    /* patterns for "/" and argv[0], or the script that node runs */
    const char *executables[4]; /* patterns for its file, whatever the command is called */
    const char *id_variable;    /* gives its children the session's id; or NULL */
    const char *pid_variable;   /* gives its children its pid; or NULL */

    /* Patterns for one argument, or for two with '=' between them. */
    const char *one_shot[3]; /* it is given a prompt, answers, and ends */
    const char *driven[2];   /* unless a program talks to it, as an editor does */
    const char *resuming[7]; /* it goes on with an earlier session */

    const char *hook_variable, *hook_value; /* a pattern that only its hooks' variable matches */
    gboolean imports;      /* a plain open of its own is a load that nobody asked for */
    gboolean loads_memory; /* it gives the model MEMORY.md by itself */

    /* How many bytes reach the model whole from a command, its read tool and a hook; 0 for any. */
    gsize command_bytes, read_bytes, hook_bytes;
};

/* How a client was started, and how it started a process. */
struct client_run {
    gboolean is_one_shot, is_resumed;
    gboolean in_hook;
};

/* The client that writes the files of claude_session.h. */
const struct client *client_with_session_files(void);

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
