/* What the files with the rules for handoffs share. The table itself is `handoff_rules`. */
#pragma once

#include "fs/tree/state.h"

/* The role that a non-empty file has by its name. */
enum entry_role handoffs_role(const char *path);

static inline gboolean handoffs_is_handoff(const struct db_entry *entry)
{
    return entry->role == ROLE_PENDING || entry->role == ROLE_CONSUMED;
}

/* A handoff's path without its ".md". */
char *handoffs_stem(const char *path);

/* Whether a folder of this name holds consumed handoffs. */
gboolean handoffs_is_archive(const char *name, gsize length);

/* Moves a pending handoff out of the way of another, to X-2.md. */
gboolean handoffs_displace(const struct tree_call *call, struct db_entry *handoff, GError **error);

gboolean handoffs_import(const struct tree_call *call, const struct tree_import *change,
                         GError **error);
gboolean handoffs_finish_import(const struct tree_call *call, GError **error);
