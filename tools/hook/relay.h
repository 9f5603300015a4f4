/* What `batonfs hook` and `batonfs-hook` both do. */
#pragma once

#include "fs/config/paths.h"

/*
 * Passes the event on standard input to the server, and prints what the client is to be told. It
 * reports no failure, and ends the process with status 0 if that takes too long.
 */
void relay_event(const struct paths *paths);
