/*
 * Carries out what a subcommand asks of an engine. A request is a JSON object whose "command" names
 * a row of the table in actions.c.
 */
#pragma once

#include "fs/control/permission.h"
#include "fs/control/wire.h"
#include "fs/mounts/engine.h"

/* `reply` is borrowed. wire_check() tells whether it is a failure. */
typedef void (*request_func)(json_t *reply, gpointer data);

/* Calls `done` once. It is done on behalf of `peer`, and only if that has the permission. */
void request_start(struct engine *engine, json_t *body, struct peer peer, request_func done,
                   gpointer data);

/* Runs one request in an engine of this process's own, from start to end. */
json_t *request_run_alone(struct settings *settings, enum engine_mode mode, json_t *body,
                          GError **error);
