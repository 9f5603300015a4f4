/*
 * Taking the remote's changes into the tree, a batch at a time:
 * receive_plan() until it is complete, and then
 * receive_read() on a worker and receive_apply() until it is done.
 */
#pragma once

#include "fs/sync/selection.h"
#include "store/git/sync_repo.h"

struct receive_plan;

/* `listing` is the remote's, at `head`. */
struct receive_plan *receive_plan_new(const struct sync_state *state, GTree *listing,
                                      const char *head);
void receive_free(struct receive_plan *in);

/* Takes a turn at finding the changes. */
gboolean receive_plan(struct receive_plan *in, gboolean *complete, GError **error);

gboolean receive_is_done(const struct receive_plan *in);
gboolean receive_read(struct receive_plan *in, struct sync_repo *sync_repo, GError **error);

/* Adds to the counts. What cannot be taken is passed over. */
gboolean receive_apply(struct receive_plan *in, guint *taken, guint *refused, GError **error);
