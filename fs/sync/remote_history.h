/*
 * A folder that has agreed nothing with the remote may still have come from it, through a backup or
 * a store that was rebuilt. A file whose text the remote once had is then not news, but behind.
 * remote_history_new(), remote_history_search() on a worker, and remote_history_record().
 */
#pragma once

#include "fs/sync/selection.h"
#include "store/git/sync_repo.h"

struct remote_history;

struct remote_history *remote_history_new(const struct sync_state *state, GError **error);
void remote_history_free(struct remote_history *past);
gboolean remote_history_is_empty(const struct remote_history *past);

void remote_history_search(struct remote_history *past, struct sync_repo *sync_repo,
                           const char *head);

/* In your transaction: makes what was found the base of each file. */
gboolean remote_history_record(const struct remote_history *past, struct db *db, gint64 now,
                               GError **error);
