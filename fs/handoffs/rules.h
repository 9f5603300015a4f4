/* What the files with the rules for handoffs share. */
#pragma once

#include "fs/core/feature.h"

extern const struct feature handoffs_feature;

/* What a handoffs folder keeps outside the store. */
struct handoffs_state {
    GHashTable *reserved; /* a handoff's entry id -> the struct tree_reading that will take it */
    GHashTable *watched;  /* the keys of the takers' processes whose end is noticed at once */
    gboolean is_asking;   /* git, what a taker that has ended did */
    GHashTable *located;  /* a path that the running import met -> its struct checkout, or NULL */
};

static inline struct handoffs_state *handoffs_state(const struct tree_folder *folder)
{
    return folder->state;
}

/* The role that a non-empty file has by its name. */
enum entry_role handoffs_role(const char *path);

static inline gboolean handoffs_is_handoff(const struct db_entry *entry)
{
    return entry->role == ROLE_PENDING || entry->role == ROLE_CONSUMED;
}

/* A handoff's path without its ".md". */
char *handoffs_stem(const char *path);

/* Whether a folder of this name holds closed handoffs. */
gboolean handoffs_is_archive(const char *name, gsize length);

gboolean handoffs_import(const struct tree_call *call, const struct tree_import *change,
                         GError **error);
gboolean handoffs_finish_import(const struct tree_call *call, GError **error);
