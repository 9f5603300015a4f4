/*
 * Fetching and pushing, by the user's own git, so that ssh settings and credential helpers work.
 * It can ask nothing of anyone, and is killed, with all that it started, when time is up. Blocks.
 */
#pragma once

#include "store/git/sync_repo.h"

struct remote {
    const char *sync_repo, *url;
    guint seconds;
    const gint *cancelled; /* read atomically */
};

/* Makes the sync repository's branches the remote's. EUCLEAN if the sync repository is at fault. */
gboolean remote_fetch(const struct remote *remote, GError **error);

/* Never by force. */
gboolean remote_push(const struct remote *remote, const char *commit, const char *branch,
                     GError **error);

/* Refuses a URL that would be stored with a password in it, or that git would take for more. */
gboolean remote_check_url(const char *url, GError **error);

/* Whether it is, in any spelling, the repository at `root` or any of its remotes. */
gboolean remote_is_of(const struct remote *remote, const char *root);

/* Whether it is the remote by which a project has this key, which may be NULL. */
gboolean remote_has_key(const struct remote *remote, const char *project);

typedef gboolean (*remote_tip_func)(struct sync_repo *sync_repo, const char *commit,
                                    const char *name, gpointer data, GError **error);

/* Fetches the tip of each tag, and of each branch that is no machine's, for `visit` to look at. */
gboolean remote_visit_others(const struct remote *remote, remote_tip_func visit, gpointer data,
                             GError **error);
