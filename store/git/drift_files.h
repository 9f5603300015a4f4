/* Which of the files that a handoff names have changed or gone. For this folder only. */
#pragma once

#include "store/git/drift.h"
#include "store/git/repository.h"

/* Fills in `changed` and `gone`, in the order of their paths. FALSE if that is unknown. */
gboolean drift_find_files(const struct uncommitted_scope *scope, struct repository *repository,
                          const char *head, struct drift *drift);

/* Whether the disk alone shows that: each name is an older file at the root, or can be no path. */
gboolean drift_files_are_untouched(const struct uncommitted_scope *scope,
                                   const struct drift *drift);
