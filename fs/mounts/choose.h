/*
 * Which folders to mount, from what a scan found. It fills in the owner's part of each folder:
 *
 *   found    the last scan saw it, and `covered`, `has_files`, `in_use` and `refusal` are from that
 *   needed   it holds a file, an agent uses it, or it was made or changed within the last minute
 *            (but if a deletion emptied it, then only while a process is in it)
 *   wanted   needed, not paused, not refused, not aside for a remover, and within max_mounts,
 *            which goes to handoffs, then to running agents, then to those with the latest
 * `used_at`
 *
 * It also gives a folder that failed another go, when that is due.
 */
#pragma once

#include "fs/mounts/find_folders.h"
#include "fs/mounts/lifecycle.h"
#include "store/base/limits.h"

/* Adds the newly found to `folders` and updates the others. */
void choose_take_scan(GPtrArray *folders, const struct scan *scan,
                      const struct folder_context *context);

/* Returns the time at which the choice will change by itself, or 0. */
gint64 choose_mounts(GPtrArray *folders, guint max_mounts, gint64 now);

/* Whether only max_mounts keeps it plain. */
gboolean choose_is_over_limit(const struct served_folder *folder);
