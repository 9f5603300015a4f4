/*
 * Taking the remote's changes into the tree, a batch at a time:
 * sync_in_plan(), and then sync_in_read() on a worker and sync_in_apply() until it is done.
 */
#pragma once

#include "fs/sync/selection.h"
#include "store/git/sync_repo.h"

struct sync_in;

/* `listing` is the remote's, at `head`. */
struct sync_in *sync_in_plan(const struct sync_state *site, GTree *listing, const char *head,
                             GError **error);
void sync_in_free(struct sync_in *in);

gboolean sync_in_is_done(const struct sync_in *in);
gboolean sync_in_read(struct sync_in *in, struct sync_repo *sync_repo, GError **error);

/* Adds to the counts. What cannot be taken is passed over. */
gboolean sync_in_apply(struct sync_in *in, guint *taken, guint *refused, GError **error);
