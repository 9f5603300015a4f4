/*
 * The steps of `batonfs sync`. A request may first set the remote's "url", turn sync "off", or
 * "confirm" or "bring_back" what waits at or below a "path".
 */
#pragma once

#include "fs/control/request.h"

gboolean control_sync_prepare(struct action_call *call, GError **error);
gboolean control_sync_run(struct action_call *call, GError **error);
