/* A handoff's author as names and values for the plain copy, so that a rebuilt store has it too. */
#pragma once

#include "fs/core/rules.h"

/* The reverse of tree_provenance(). `values` may be NULL, incomplete or made up. Saves nothing. */
gboolean provenance_restore(const struct tree_call *call, struct db_entry *entry,
                            GHashTable *values, GError **error);
