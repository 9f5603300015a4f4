/* Taking in what changed at some paths of the disk, in steps that each hold the loop briefly. */
#pragma once

#include "fs/mirror/state.h"

struct scan_in;

/* Called on the event loop, after which the scan is gone. `error` is borrowed; NULL is success. */
typedef void (*scan_in_func)(const GError *error, gpointer data);

/*
 * Takes over `paths`, which maps each path to whether what is below it counts too. What cannot be
 * taken in is left alone, and entered in `refused` with its GError, in place of what was there for
 * these paths. If `strict`, it fails the scan instead, before anything is taken in if the
 * listing shows it.
 *
 * `mirror` must last until `done`, which is called once, later: early, if the mirror is cancelled.
 */
struct scan_in *scan_in_start(struct mirror_state *mirror, GHashTable *paths, GHashTable *refused,
                              gboolean strict, scan_in_func done, gpointer data);

/* Adds how many changes it has taken in, and how many it has found, once it knows. */
void scan_in_add_progress(const struct scan_in *scan, guint *taken, guint *found);
