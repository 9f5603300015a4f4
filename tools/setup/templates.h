/* The files of packaging/ that setup writes from. The build puts them into the program. */
#pragma once

#include "fs/config/settings.h"

/* By its path below packaging/, which must be one that CMakeLists.txt lists. */
const char *template_text(const char *name);

/* The handoffs folder as instructions should spell it: ~/.claude/handoffs if that leads there. */
char *template_folder(const struct settings *settings);

/* A Markdown template that names this user's handoffs folder. */
char *template_render(const char *name, const struct settings *settings);

/* This program's absolute path, for callers whose PATH is not the user's. */
char *template_program(void);
