/* The files of packaging/ that setup writes from. The build puts them into the program. */
#pragma once

#include "fs/config/settings.h"

/* By its path below packaging/: the unit, or a file of templates/. */
const char *template_text(const char *name);

/* The handoffs folder as instructions should spell it: ~/.claude/handoffs if that is its place. */
char *template_folder(const struct settings *settings);

/* A file of templates/, made to name this user's handoffs folder and hook. */
char *template_render(const char *name, const struct settings *settings);

/* Whether the folder's name means just that folder in every client's rules, as "a*" would not. */
gboolean template_can_make_rules(const struct settings *settings);

/* This program's absolute path, for callers whose PATH is not the user's. */
char *template_program(void);
