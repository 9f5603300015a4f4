/* Folders that were moved or removed while nothing had them open. */
#pragma once

#include "fs/mounts/find_folders.h"
#include "fs/mounts/lifecycle.h"

/*
 * Inside a transaction, before the scan's findings join `folders`. The records of a folder that has
 * gone follow it to a new one that has its files. If there is none, it is noted as removed, so that
 * an empty folder made in its place is not refilled.
 */
gboolean moved_folders_update(const struct folder_context *context, const struct scan *scan,
                              GPtrArray *folders, GError **error);
