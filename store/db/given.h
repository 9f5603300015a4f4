/* The texts that a conversation has been given, each as an opaque sketch. See fs/recall/given.h. */
#pragma once

#include "store/db/db.h"

/* A session's own, or that of one of its subagents. */
struct db_conversation {
    gint64 session;
    const char *subagent; /* or "" */
};

/*
 * Replaces the conversation's sketch with the same `key`. A client loads what is `imported` again
 * whenever a conversation begins anew, and into those of its subagents.
 */
gboolean db_given_put(struct db *db, struct db_conversation conversation, gint64 key,
                      gboolean imported, GBytes *sketch, GError **error);

/* Whether one of the conversation's sketches has these bytes in it. */
gboolean db_given_has(struct db *db, struct db_conversation conversation, GBytes *part,
                      gboolean *has, GError **error);

/* Forgets all but what was imported. */
gboolean db_given_clear(struct db *db, struct db_conversation conversation, GError **error);

gboolean db_given_prune(struct db *db, int but_newest, GError **error);
