/*
 * Syncs the write-ahead log on a worker, so that a slow disk holds up only those who wait for it.
 * For this folder only.
 *
 * One sync runs at a time. What is committed meanwhile shares the next.
 */
#pragma once

#include "store/db/db.h"

struct syncer;

/* What the log at `path` holds already counts as unsynced, since a crash may have left it so. */
struct syncer *syncer_new(const char *path, GError **error);

/* Syncs what is owed, and answers those who wait. */
void syncer_free(struct syncer *syncer);

/* Everything that the log holds by now is to be synced. */
void syncer_request(struct syncer *syncer);

/* As db_when_synced(). */
void syncer_await(struct syncer *syncer, db_synced_func done, gpointer data);
