/*
 * Taking in what changed at some paths of the disk, in steps that each hold the event loop briefly.
 * Alternate rescan_step() on the loop and rescan_work() on a worker until rescan_is_done().
 */
#pragma once

#include "fs/reconcile/site.h"

struct rescan;

/*
 * Takes over `paths`, which maps each path to whether what is below it counts too. What cannot be
 * taken in is left alone, and entered in `refused` with its GError, in place of what was there for
 * these paths. If `strict`, it fails the scan instead, before anything is taken in.
 */
struct rescan *rescan_new(struct site *site, GHashTable *paths, GHashTable *refused,
                          gboolean strict);
void rescan_free(struct rescan *scan);

gboolean rescan_step(struct rescan *scan, GError **error);
void rescan_work(struct rescan *scan);
gboolean rescan_is_done(const struct rescan *scan);

/* Adds how many changes it has taken in, and how many it has found, once it knows. */
void rescan_add_progress(const struct rescan *scan, guint *taken, guint *found);
