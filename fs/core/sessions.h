/* From a caller to the store's records of its session and checkout. */
#pragma once

#include "fs/core/rules.h"
#include "store/db/session.h"

/* Fills in the caller's ids, once. If the store cannot be written, they stay 0. */
gboolean sessions_register(struct tree *tree, struct caller *caller, gint64 now, GError **error);

/* The commits that follow the first of these in a checkout count as the session's. */
gboolean sessions_note_visit(struct tree *tree, const struct caller *caller, gint64 now,
                             GError **error);

/* Sets `*origin` to the caller's, or to 0 for nobody. */
gboolean sessions_origin(const struct tree_call *call, gint64 *origin, GError **error);

/* The record of a checkout, made or brought up to date. 0 on failure. */
gint64 sessions_checkout(struct tree *tree, const struct checkout *here, GError **error);

/* Whether the checkout is still where it was last seen. In doubt it is. */
gboolean sessions_checkout_exists(struct tree *tree, const struct db_checkout *checkout);

/* A session ends with its process, or when another begins in that process. In doubt it has not. */
gboolean sessions_session_ended(struct tree *tree, const struct db_session *session);
gboolean sessions_session_is_over(struct tree *tree, gint64 id);

/* For people: a named session's name, else its label and the ID that the log shows. */
char *sessions_name(int kind, const char *label, gint64 id);
char *sessions_name_of(struct tree *tree, gint64 id, GError **error);
