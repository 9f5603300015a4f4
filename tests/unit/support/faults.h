/*
 * Makes the Nth write or sync of the store, or of the plain copy, fail.
 *
 * The store's calls are caught in SQLite's VFS, the plain copy's by the linker's --wrap. A sync
 * that is not to fail is skipped: no test here cuts the power, and they would all be slow.
 */
#pragma once

#include "store/db/db.h"

enum fault_target {
    FAULT_STORE,
    FAULT_COPY,
};

struct fault {
    enum fault_target target;
    int code;         /* an errno */
    gboolean lasting; /* every later call fails too, as on a full disk */
};

/* Before any store is opened. */
void faults_install(void);

/* The `nth` call from now, counting from 1. */
void faults_arm(struct fault fault, int nth);

/* Returns whether any call has failed since faults_arm(). */
gboolean faults_disarm(void);

/* Waits as a reply does, and tells whether all that the store had written was synced by then. */
gboolean faults_store_gets_synced(struct db *db);

/* What PRAGMA integrity_check says of the store at this path. */
void assert_store_is_sound(const char *path);
