/*
 * Which processes are running agents, and what their sessions are.
 *
 * An agent does not always say: its session file comes late, goes early and is rewritten in place,
 * and some tell only their children. So what was last learnt of each is kept while it runs.
 */
#pragma once

#include "fs/agents/clients.h"
#include "store/os/process.h"

typedef struct agent {
    const struct client *client;
    struct process process;
    char *id;             /* NULL until it is known */
    char *folder;         /* its own directory, if it publishes one */
    gboolean published;   /* the id is from its session file */
    GBytes *session_file; /* as it was read; NULL if there was none */
} Agent;

struct agents;

struct agents *agents_new(const char *client_dir);
void agents_free(struct agents *agents);

/*
 * The agent that `process` is, or NULL. `environment` is that of one of its descendants, or NULL.
 * Can block, and is safe on several threads at once.
 */
struct agent *agents_examine(struct agents *agents, const struct process *process,
                             char **environment);

void agent_free(struct agent *agent);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Agent, agent_free)
