/*
 * Moves what the write-ahead log holds into the store, at moments that hold nobody up and leave a
 * backup whole. For this folder only.
 *
 * A worker does the moving. Only the writer can then begin the log anew, and has to wait for the
 * disk to do so. It does that when the worker has just found the disk quick, or else lets the log
 * grow.
 *
 * A backup copies the store and its log one after the other. The two fit together unless the log
 * was begun anew in between. So the log also grows while another program has either file open, and
 * for a minute after.
 */
#pragma once

#include "store/db/db.h"

struct wal;

/* Takes the place of the writer's syncs and of its automatic checkpoints. */
struct wal *wal_new(struct db *db, GError **error);

/* Call just before the writer is closed. */
void wal_free(struct wal *wal);

/* Call outside any transaction. What fails is tried again later. */
void wal_after_commit(struct wal *wal, enum db_durability durability);

/* As db_when_synced(). */
void wal_when_synced(struct wal *wal, db_synced_func done, gpointer data);

/* The first commit to an empty log waits for the disk. This is one, and changes nothing. */
void wal_begin(struct wal *wal);
