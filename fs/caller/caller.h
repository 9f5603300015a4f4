/* Who made a request: the session, the program and the project. See resolver.h for how. */
#pragma once

#include <sys/types.h>

#include "fs/agents/claude_folders.h"
#include "fs/agents/clients.h"
#include "fs/agents/habits.h"
#include "fs/agents/programs.h"
#include "store/git/checkout.h"

enum session_kind {
    SESSION_SHELL,
    SESSION_NAMED,
    SESSION_AGENT,
};

/* Reference-counted. No string is NULL unless it says so. */
struct caller {
    pid_t pid;     /* the process, not the thread */
    char *process; /* a key for it, as process_key() makes them */
    char *program;
    unsigned traits;    /* enum program_trait */
    gboolean is_client; /* the agent's own process or its helper, not one of its children */
    gboolean manual;    /* must not consume: BATONFS_CONSUME=manual, or its session is in doubt */

    enum session_kind kind;
    char *session;        /* "named:NAME", "shell:PROCESS", "unknown:PROCESS" (of the shell kind),
                             "CLIENT:ID" or "CLIENT:PROCESS" */
    gboolean provisional; /* an agent whose id is not known, so the last of those forms */
    char *label;          /* for people: the name, "claude", "shell pts/2" */
    char *owner;          /* the key of the agent's or session leader's process; NULL if named */
    char *named_client;   /* if named: the key of the client's process, if it has one; else NULL */
    gint64 started;       /* when that process started, never later than the truth; or 0 */

    const struct client *client; /* the agent that is in its session, also a named one; or NULL */
    struct client_run run;

    char *folder;              /* where its agent started, or else where it is; NULL if unknown */
    struct checkout *checkout; /* NULL in no project */

    /* fs/core's: the store's rows for this session and checkout, once it is registered. */
    gboolean registered;
    gint64 session_id, checkout_id, began;
    /* fs/core's too: what was last found out about the project for a read and a write; or NULL. */
    struct repo_query *for_reading, *for_writing;
    GData *kept; /* what a feature keeps from its questions until it has the answers, by name */
};

/* All zero. The last unref frees the strings and the checkout. */
struct caller *caller_new(void);
struct caller *caller_ref(struct caller *caller);
void caller_unref(struct caller *caller);

/* Another with the same process, session and checkout, that the tree has not registered. */
struct caller *caller_copy(const struct caller *caller);

/*
 * Puts it in this client's session with this id; with NULL, in the one that its owner stands for.
 */
void caller_set_agent_id(struct caller *caller, const char *client, const char *id);

/* Names come from outside and end up in Markdown and logs. Different ones stay different. */
char *caller_printable(const char *name);

typedef struct caller Caller;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Caller, caller_unref)

/* What kind of read its open with these flags is. */
static inline enum read_kind caller_read_kind(const struct caller *caller, int flags)
{
    return habits_read_kind(caller->traits, caller->is_client, flags);
}

static inline struct habits caller_habits(const struct caller *caller)
{
    struct habits habits = habits_of(caller->traits, caller->is_client);

    habits.indexes_own_topics &= !caller->client || caller->client->loads_memory;
    return habits;
}

/* Whether it may go on to write through a link that it follows. */
static inline gboolean caller_may_write(const struct caller *caller)
{
    return !caller_habits(caller).only_probes || caller_habits(caller).copies_files;
}

/* Whether it is a client whose opens are alike for its read tool and for a look before a write. */
static inline gboolean caller_may_be_looking(const struct caller *caller)
{
    return caller->is_client && caller->client && !caller->client->imports;
}

/* Whether its session is a conversation with an agent, which has a beginning and an end. */
static inline gboolean caller_is_agent(const struct caller *caller)
{
    return caller->kind == SESSION_AGENT;
}

/* Whether its session is a terminal, and so neither an agent's nor a script's. */
static inline gboolean caller_is_person(const struct caller *caller)
{
    return caller->kind == SESSION_SHELL;
}

/* A terminal has no conversation, and what grep or cp goes through is in none. */
static inline gboolean caller_takes_text_in(const struct caller *caller)
{
    return !caller_is_person(caller) && !caller_habits(caller).only_looks;
}

/* Whether its session is a named one with no agent in it. */
static inline gboolean caller_is_script(const struct caller *caller)
{
    return caller->kind == SESSION_NAMED && !caller->client;
}

/* The key of the client's process that it is or runs under, in a named session too; or NULL. */
static inline const char *caller_client_process(const struct caller *caller)
{
    return caller_is_agent(caller) ? caller->owner : caller->named_client;
}

/* Whether a client has started it, as it does the commands of its Bash tool. */
static inline gboolean caller_is_clients_child(const struct caller *caller)
{
    return caller_client_process(caller) && !caller->is_client;
}
