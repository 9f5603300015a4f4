/*
 * Carries out what a subcommand asks of an engine. A request is a JSON object that names a row
 * of the table in dispatch.c.
 */
#pragma once

#include "fs/control/permission.h"
#include "fs/control/wire.h"
#include "fs/mounts/engine.h"

/* `reply` is borrowed. wire_check() tells whether it is a failure. */
typedef void (*dispatch_func)(json_t *reply, gpointer data);

/* Calls `done` once. It is done on behalf of `peer`, and only if that has the permission. */
void dispatch_start(struct engine *engine, json_t *body, struct peer peer, dispatch_func done,
                    gpointer data);

/* Runs one request in an engine of this process's own, from start to end. */
json_t *dispatch_run_alone(struct settings *settings, enum engine_mode mode, json_t *body,
                           GError **error);

/* Runs a request that needs only the store (see request.h) in this process, with no engine. */
json_t *dispatch_read_store(struct db *db, json_t *body, GError **error);
