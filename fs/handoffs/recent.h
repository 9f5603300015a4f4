/* The newest handoffs of the caller's project, pending or not, with what each says. */
#pragma once

#include "fs/handoffs/format/outline.h"
#include "fs/handoffs/recipients.h"
#include "store/git/commits.h"

struct recent_handoff {
    struct db_entry *entry;
    struct match match;
    struct outline *outline;
};

struct recent {
    struct tree_call call; /* in the handoffs folder, if there is one */
    struct recipients *recipients;
    GArray *handoffs;  /* struct recent_handoff, newest first; also those from no project */
    gboolean has_more; /* older ones are left out */
};

struct recent *recent_load(const struct tree_call *call, GError **error);
void recent_free(struct recent *recent);

static inline const struct recent_handoff *recent_at(const struct recent *recent, guint index)
{
    return &g_array_index(recent->handoffs, struct recent_handoff, index);
}

/* FALSE for one that is only there because it is from no project, and so for anyone. */
gboolean recent_is_projects_own(const struct recent *recent, const struct recent_handoff *handoff);

/* Whether its work is still going on: it is pending, or its taker has not handed off since. */
gboolean recent_is_current(const struct recent *recent, const struct recent_handoff *handoff,
                           gboolean *current, GError **error);

/* Each sets `*commits` to a question for git, or to NULL where there is none to ask. */
gboolean recent_commits_of(const struct recent *recent, guint index, struct commits **commits,
                           GError **error);
gboolean recent_commits_of_caller(const struct recent *recent, struct commits **commits,
                                  GError **error);

typedef struct recent Recent;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recent, recent_free)
