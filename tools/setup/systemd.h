/* The systemd user unit: its files, and the user's service manager. */
#pragma once

#include "tools/setup/edit_record.h"

#define UNIT_NAME "batonfs.service"

/*
 * Where the running manager looks for this user's own units. NULL if there is none, or if it is
 * that of another home. This need not follow the shell's XDG_CONFIG_HOME.
 */
char *systemd_ask_folder(const struct paths *paths);

/* The same without asking: where setup put the unit, or else the usual place. */
char *systemd_known_folder(const struct paths *paths);

/*
 * Adds to `edits` the unit, unless a package has installed the same, and a drop-in that gives it
 * this process's folders.
 */
void systemd_plan(const struct paths *paths, const char *folder, GPtrArray *edits);

/* The link that enables it. */
char *systemd_link(const char *folder);
gboolean systemd_is_enabled(const struct paths *paths);

/* Whether starting the unit would run this program on this process's folders. */
gboolean systemd_serves_us(const struct paths *paths);

/* `systemctl --user VERB`, on the unit for any verb but daemon-reload. */
gboolean systemd_control(const char *verb, GError **error);

/* The same for "start" or "restart", which it allows however often the unit has failed. */
gboolean systemd_start(const char *verb, GError **error);
