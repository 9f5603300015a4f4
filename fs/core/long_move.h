/*
 * Renaming a subfolder that has too many entries for one transaction.
 *
 * The rename itself only records its two paths, and is done for good from then on. The entries
 * follow in slices, each before its folder, into folders that stand in until the real ones come. So
 * every commit leaves a sound tree, and a restart goes on where the last one stopped. An operation
 * that would see the difference finishes the move first. A folder has one move at a time.
 */
#pragma once

#include "fs/core/rules.h"

/* A subfolder with fewer entries than this moves at once. */
#define LONG_MOVE_SLICE 128

/* In the rename's transaction, once nothing is at `to`. Refuses whatever a slice would. */
gboolean long_move_begin(const struct tree_call *call, const char *from, const char *to,
                         GError **error);

/* For a folder that is being attached: takes up what an earlier server left. */
gboolean long_move_resume(struct tree_folder *folder, GError **error);

/* Does one slice, or says that none is left. */
gboolean long_move_advance(struct tree_folder *folder, gint64 now, gboolean *complete,
                           GError **error);

/* Takes a turn, and asks for the next. Logs its failure. */
void long_move_tick(struct tree_folder *folder, gint64 now);

/* Does all that is left, if `path` is at, below or above either end. */
gboolean long_move_finish(struct tree_folder *folder, const char *path, gint64 now, GError **error);

/* The same, but not for a path above. */
gboolean long_move_finish_within(struct tree_folder *folder, const char *path, gint64 now,
                                 GError **error);

/* The path that is being emptied, which no listing shows; or NULL. */
char *long_move_source(struct tree_folder *folder);
