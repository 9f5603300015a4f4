/*
 * The control socket in the data folder. A connection carries one request and one reply, each a
 * line of JSON. The supervisor listens, so connections queue while the server restarts.
 *
 * With its request a client sends a descriptor of the store's lock, opened for as much as it may.
 * That proves what it could do with the store itself, whatever kind of sandbox it is in.
 */
#pragma once

#include "fs/control/permission.h"
#include "fs/control/wire.h"

/* Under the store's lock. Returns the listening socket, or -1. */
int control_listen(const struct paths *paths, GError **error);

char *control_path(const struct paths *paths);

/* Whether there is a server or a supervisor to ask. TRUE in doubt. */
gboolean control_is_listening(const struct paths *paths);

/*
 * Asks and waits for the reply. Fails with ECONNREFUSED if nothing listens, and with ECONNRESET
 * if the server went away before it had answered.
 */
json_t *control_ask(const struct paths *paths, const json_t *request, GError **error);

/* The server's side, which never blocks the event loop. */
struct control;
struct control_call;

/* `request` is borrowed. Every call must get control_reply(), now or later. */
typedef void (*control_func)(struct control_call *call, json_t *request, struct peer peer,
                             gpointer data);

struct control *control_new(const struct paths *paths, int listener, control_func handle,
                            gpointer data);
void control_reply(struct control_call *call, const json_t *reply);

/* Takes no more requests. Those already handed over still get their replies. */
void control_stop(struct control *control);

/* After control_stop(): whether every reply has been sent or given up on. */
gboolean control_is_idle(const struct control *control);
void control_free(struct control *control);
