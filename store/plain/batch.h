/*
 * Applying changes to a folder, durably. The folders that hold them keep their modes and mtimes,
 * and need not be writable.
 */
#pragma once

#include "store/plain/change.h"

struct plain_batch {
    int root;
    GPtrArray *changes;    /* what is to exist in path order, then removals, deepest first */
    gboolean force;        /* also replace files that are open for writing */
    const gint *cancelled; /* read atomically between changes */
};

/*
 * Sets each change's result or error. Nothing is removed until what precedes it is on the disk,
 * nor after the disk was full or failed: it may be the same file under its old name.
 */
void plain_batch_apply(const struct plain_batch *batch);

/* Why a change failed. The second has left the disk as it was. */
gboolean plain_is_disk_trouble(const GError *error);
gboolean plain_is_outside_writer(const GError *error);
