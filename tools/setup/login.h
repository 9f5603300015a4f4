/* Mounting at login: through the systemd user unit (systemd.h), or a block in the shell's profile.
 */
#pragma once

#include "tools/setup/edit_record.h"

#define LOGIN_ITEM "login"

enum login_method {
    LOGIN_NONE,
    LOGIN_SYSTEMD,
    LOGIN_PROFILE,
    LOGIN_AUTO, /* as a choice: systemd if it answers, else the profile */
};

const char *login_name(enum login_method method);
gboolean login_parse(const char *name, enum login_method *method);

/* What the user last chose with --login, which holds until they choose again. */
enum login_method login_recall_choice(const struct paths *paths);
gboolean login_keep_choice(const struct paths *paths, enum login_method method, GError **error);

/* What would mount at the next login. Starts no program. */
enum login_method login_find(const struct paths *paths);

/* Adds to `edits` the block for the file that the user's shell reads at login. */
void login_plan_profile(const struct paths *paths, GPtrArray *edits);

/*
 * "NAME=value" for the variables that say where the folders are, since a login may not have them
 * yet. Those that are not set come with their defaults if `all`, and are otherwise left out.
 */
char **login_environment(const struct paths *paths, gboolean all);
