/* The parts of `batonfs mount`, which setup uses too. */
#pragma once

#include "fs/config/settings.h"
#include "tools/cli/command.h"

/* Mounts, and reports unless the output is JSON. Sets `*status` if a server has answered. */
int mount_now(const struct invocation *invocation, struct settings *settings, json_t **status);

/* systemd_start(), showing the adoption's progress. */
gboolean mount_by_unit(const struct invocation *invocation, const char *verb, GError **error);
