/*
 * The open handoffs of the caller's project. A read selects them once, before git is asked about
 * them, and the selection stays with that query. No closed handoff is looked at.
 */
#pragma once

#include "fs/handoffs/recipients.h"
#include "store/db/taking.h"

struct open_handoff {
    struct db_entry *entry;
    struct match match;
    struct db_taking *holding; /* the live one of the caller's session, or NULL */
    GBytes *text;              /* once selection_load() has loaded it */
};

/* Reference-counted. */
struct selection {
    GArray *open;     /* struct open_handoff: pending before taken, and newest first */
    GTree *elsewhere; /* the name of another project -> how many are pending there */
    guint unassigned; /* pending too */
    struct recipients *recipients;
    GPtrArray *takings; /* the live ones */
    gint64 loaded;      /* bytes of text */
    gint64 folder, entry_changes;
    char *path;
};

/* Those at or below `path`: the selection that the caller's query has, if nothing has changed. */
struct selection *selection_get(const struct tree_call *call, const char *path, GError **error);
void selection_keep(struct selection *selection, struct repo_query *repo_query);
void selection_unref(struct selection *selection);

/* Leaves its text NULL if the selection has loaded as much as one read may. */
gboolean selection_load(const struct tree_call *call, struct selection *selection,
                        struct open_handoff *handoff, GError **error);

static inline struct open_handoff *selection_at(const struct selection *selection, guint index)
{
    return &g_array_index(selection->open, struct open_handoff, index);
}

typedef struct selection Selection;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_unref)
