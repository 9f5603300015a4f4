/* The newest handoffs of the caller's project, pending or not, with what each says. */
#pragma once

#include "fs/handoffs/recipients.h"
#include "store/git/commits.h"
#include "fs/handoffs/format/outline.h"

struct shelved {
    struct db_entry *entry;
    struct verdict verdict;
    struct digest *digest;
};

struct shelf {
    struct tree_call call; /* in the handoffs folder, if there is one */
    struct audience *audience;
    GArray *handoffs;  /* struct shelved, newest first; also those from no project */
    gboolean has_more; /* older ones are left out */
};

struct shelf *shelf_load(const struct tree_call *call, GError **error);
void shelf_free(struct shelf *shelf);

static inline const struct shelved *shelf_at(const struct shelf *shelf, guint index)
{
    return &g_array_index(shelf->handoffs, struct shelved, index);
}

/* FALSE for one that is only there because it is from no project, and so for anyone. */
gboolean shelf_is_projects_own(const struct shelf *shelf, const struct shelved *handoff);

/* Whether its work is still going on: it is pending, or its taker has not handed off since. */
gboolean shelf_is_current(const struct shelf *shelf, const struct shelved *handoff,
                          gboolean *current, GError **error);

/* Each sets `*commits` to a question for git, or to NULL where there is none to ask. */
gboolean shelf_commits_of(const struct shelf *shelf, guint index, struct commits **commits,
                          GError **error);
gboolean shelf_commits_of_caller(const struct shelf *shelf, struct commits **commits,
                                 GError **error);

typedef struct shelf Shelf;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shelf, shelf_free)
