/* The remote and the branch, kept beside the store so that a rebuilt one goes on syncing. */
#pragma once

#include "fs/config/settings.h"
#include "store/db/sync.h"

/* Logs its failure. */
void saved_remote_save(const struct paths *paths, const struct db_sync *saved);

/* Gives a store that has never had a remote the one on record, if any. Says whether it did. */
gboolean saved_remote_recover(const struct settings *settings, struct db_sync *saved);
