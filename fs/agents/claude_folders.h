/* The names of what Claude Code keeps in its folder, ~/.claude. */
#pragma once

#define CLAUDE_FOLDER ".claude"                    /* in the home */
#define CLAUDE_FOLDER_VARIABLE "CLAUDE_CONFIG_DIR" /* names another */
#define CLAUDE_SESSIONS "sessions"                 /* holds the files of claude_session.h */
#define CLAUDE_PROJECTS "projects"                 /* holds a folder for each project */
#define CLAUDE_MEMORY "memory"                     /* in a project's folder */

/* The name of the folder under projects/ for a project with this main root. */
char *claude_project_slug(const char *main_root);
