/*
 * Claude Code asks before each write in its own folder, whatever its rules allow. So `setup
 * --allow` moves the handoffs out of it, leaves a link in their place, and names the new folder in
 * config.ini.
 */
#pragma once

#include "fs/config/settings.h"
#include "tools/setup/edit_record.h"

/* Whether Claude Code asks before it writes to the folder that the instructions name. */
gboolean move_is_needed(const struct settings *settings);

/* The edits, in order, or NULL if they could not be made. Make them while nothing is mounted. */
GPtrArray *move_plan(const struct settings *settings, GError **error);

/* Whether this edit is the move, and config.ini may still name the new folder. */
gboolean move_must_stay(const struct edit *edit, struct paths *paths);
