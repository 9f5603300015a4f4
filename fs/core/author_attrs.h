/* A handoff's author as names and values for the plain copy, so that a rebuilt store has it too. */
#pragma once

#include "fs/core/rules.h"

/* The reverse of tree_author_attrs(). `values` may be NULL, incomplete or made up. Saves nothing.
 */
gboolean author_attrs_restore(const struct tree_call *call, struct db_entry *entry,
                              GHashTable *values, GError **error);
