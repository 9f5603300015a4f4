/*
 * A folder that has agreed nothing with the remote may still have come from it, through a backup or
 * a store that was rebuilt. A file whose text the remote once had is then not news, but behind.
 * sync_past_new(), sync_past_search() on a worker, and sync_past_record().
 */
#pragma once

#include "fs/sync/selection.h"
#include "store/git/sync_repo.h"

struct sync_past;

struct sync_past *sync_past_new(const struct sync_state *site, GError **error);
void sync_past_free(struct sync_past *past);
gboolean sync_past_is_empty(const struct sync_past *past);

void sync_past_search(struct sync_past *past, struct sync_repo *sync_repo, const char *head);

/* In your transaction: makes what was found the base of each file. */
gboolean sync_past_record(const struct sync_past *past, struct db *db, gint64 now, GError **error);
