/*
 * How a subcommand gets its answer: from the server, or else from an engine of its own. Replies
 * that are failures come back as errors. Settings are read only if there is no server, so a
 * mistake in them never keeps one from being reached.
 */
#pragma once

#include "fs/config/paths.h"
#include "fs/control/wire.h"

json_t *client_new_request(const char *command);

/* For a request that changes nothing. Without a server it works as client_scratch() does. */
json_t *client_question(struct paths *paths, json_t *request, GError **error);

/* For a request that needs only the store. Without a server it reads that; ENOENT if none. */
json_t *client_read(const struct paths *paths, json_t *request, GError **error);

/* The ID of the session that a user has named, or 0 after a failure. */
gint64 client_find_session(struct paths *paths, const char *name, GError **error);

/* Answers from a copy of the store and the folders that are plain, and creates nothing. */
json_t *client_scratch(struct paths *paths, json_t *request, GError **error);

enum client_repeat {
    ASK_ONCE,
    ASK_AGAIN, /* if a server ends without answering: doing it twice does no harm */
};

/* Without a server it takes the lock, clears dead mounts and works on the store itself. */
json_t *client_change(struct paths *paths, json_t *request, enum client_repeat repeat,
                      GError **error);

/* The server's reply; or if there is none to ask, NULL with no error and the lock in `*lock`. */
json_t *client_or_lock(const struct paths *paths, json_t *request, enum client_repeat repeat,
                       int *lock, GError **error);

/* Waits a little for a server that is stopping, and its supervisor, to be gone. */
void client_await_exit(const struct paths *paths);
