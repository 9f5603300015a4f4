/* What batonfs needs from Claude Code's settings files. Reading one can block. */
#pragma once

#define CLAUDE_SETTINGS "settings.json"             /* the user's, in the client's folder */
#define CLAUDE_LOCAL_SETTINGS "settings.local.json" /* the user's for a project, in its .claude */

/* The file's autoMemoryDirectory as it is written there, or NULL. */
char *claude_settings_memory(const char *path);
