/*
 * A server knows what is mounted for itself. A command in another mount namespace, or with another
 * primary group, may get none of that, and must not say that it does.
 */
#pragma once

#include "fs/control/wire.h"

/* Corrects a running server's status for this process, and says why under "needs_you". */
void status_view_from_here(json_t *status);
