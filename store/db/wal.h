/*
 * Moves what the write-ahead log holds into the store, at moments that leave a backup whole. For
 * this folder only.
 *
 * A backup copies the store and its log one after the other. The two fit together unless the log
 * was begun anew in between. So the log only grows while another program has either file open, and
 * for a minute after.
 */
#pragma once

#include <sqlite3.h>

struct wal;

/* Takes the place of the writer's automatic checkpoints. NULL if the store cannot be read. */
struct wal *wal_new(sqlite3 *writer);

/* Call just before the writer is closed. */
void wal_free(struct wal *wal);

/* Call outside any transaction. What fails is tried again after the next commit. */
void wal_after_commit(struct wal *wal);

/* Lets the writer empty the log, whatever that does to a backup. */
void wal_let_go(struct wal *wal);
