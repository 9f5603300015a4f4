/*
 * A server that was killed together with its supervisor leaves mounts on which everything fails.
 * Nobody unmounted them, so whoever comes next starts it again.
 */
#pragma once

#include "fs/config/paths.h"

/* If this store has a dead mount and no server, runs `batonfs mount`. Returns whether that helped.
 */
gboolean revive_if_dead(const struct paths *paths);
