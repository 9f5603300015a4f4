/* The names of what Claude Code keeps in its folder, ~/.claude. */
#pragma once

#define CLAUDE_FOLDER ".claude"                    /* in the home */
#define CLAUDE_FOLDER_VARIABLE "CLAUDE_CONFIG_DIR" /* names another */
#define CLAUDE_SESSIONS "sessions"                 /* holds the files of claude_session.h */
#define CLAUDE_PROJECTS "projects"                 /* holds a folder for each project */
#define CLAUDE_MEMORY "memory"                     /* in a project's folder */
#define CLAUDE_AGENT_MEMORY "agent-memory"         /* holds a memory folder for each subagent */

/*
 * The memory for all projects stands among the subagents'. So whatever handles theirs handles it,
 * earlier releases too, and the client lets a model write there without asking.
 */
#define CLAUDE_GLOBAL_MEMORY "batonfs-global"

/* The name of the folder under projects/ for a project with this main root. */
char *claude_project_slug(const char *main_root);
