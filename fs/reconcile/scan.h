/*
 * Taking in what changed at some paths of the disk, in steps that each hold the event loop briefly.
 * Alternate scan_step() on the loop and scan_work() on a worker until scan_is_done().
 */
#pragma once

#include "fs/reconcile/site.h"

struct scan;

/*
 * Takes over `paths`, which maps each path to whether what is below it counts too. What cannot be
 * taken in is left alone, and entered in `refused` with its GError, in place of what was there for
 * these paths. If `strict`, it fails the scan instead, before anything is taken in.
 */
struct scan *scan_new(struct site *site, GHashTable *paths, GHashTable *refused, gboolean strict);
void scan_free(struct scan *scan);

gboolean scan_step(struct scan *scan, GError **error);
void scan_work(struct scan *scan);
gboolean scan_is_done(const struct scan *scan);
