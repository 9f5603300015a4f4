/*
 * The control socket in the data folder. A connection carries one request and one reply, each a
 * line of JSON. The supervisor listens, so connections queue while the server restarts.
 */
#pragma once

#include <sys/types.h>

#include "fs/server/paths.h"
#include "fs/server/wire.h"

/* Under the store's lock. Returns the listening socket, or -1. */
int control_listen(const struct paths *paths, GError **error);

/*
 * Asks and waits for the reply. Fails with ECONNREFUSED if nothing listens, and with ECONNRESET
 * if the server went away before it had answered.
 */
json_t *control_ask(const struct paths *paths, const json_t *request, GError **error);

/* The server's side, which never blocks the event loop. */
struct control;
struct control_call;

/* `request` is borrowed. Every call must get control_reply(), now or later. */
typedef void (*control_func)(struct control_call *call, json_t *request, pid_t peer, gpointer data);

struct control *control_new(int listener, control_func handle, gpointer data);
void control_reply(struct control_call *call, const json_t *reply);

/* Takes no more requests. Those already handed over still get their replies. */
void control_stop(struct control *control);

/* After control_stop(): whether every reply has been sent or given up on. */
gboolean control_is_idle(const struct control *control);
void control_free(struct control *control);
