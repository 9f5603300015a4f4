/*
 * The agents that setup connects, and what it adds to the files of each. Connecting another is a
 * row in each of the two tables in integrations.c, and its templates.
 */
#pragma once

#include "fs/config/settings.h"
#include "tools/setup/edit_record.h"

/* The items of edits that are no one agent's. Each other item is named after its flag. */
#define SKILL_ITEM "skill"
#define ALLOW_ITEM "allow"

enum {
    AGENT_CLAUDE,
    AGENT_CODEX,
    AGENT_GEMINI,
    AGENT_OPENCODE,
    AGENT_COPILOT,
    AGENT_COUNT,
};

struct agent {
    const char *name; /* its program, and its flag */
    const char *title;
    const char *adds;     /* what connecting it adds, for people */
    const char *grants;   /* what --allow lets it do unasked, for people */
    const char *variable; /* names another folder than `base` */
    const char *base;     /* in the home */
    const char *folder;   /* of its settings, in `base` */
    const char *sign;     /* in that folder, if the agent has been used */
};

extern const struct agent agents[AGENT_COUNT];

char *agent_folder(const struct agent *agent, const struct paths *paths);
gboolean agent_is_installed(const struct agent *agent, const struct paths *paths);

/* The edits that connect it, as an array that owns them. */
GPtrArray *agent_plan(const struct agent *agent, const struct settings *settings);

/* Whether its own files have any of those, or the user's own text in the place of one. */
gboolean agent_is_connected(const struct agent *agent, const struct settings *settings);

/* The edits that spare it the approval prompts. None if no rule can name the handoffs folder. */
GPtrArray *agent_plan_permissions(const struct agent *agent, const struct settings *settings);

/* Whether Codex has a hook of ours, and has recorded the user's trust in none for that event. */
gboolean codex_awaits_trust(const struct settings *settings);
#define CODEX_TRUST_ADVICE \
    "Codex runs new hooks only once you trust them: start `codex` in a terminal, and it will ask."
