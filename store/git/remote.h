/*
 * Fetching and pushing, by the user's own git, so that ssh settings and credential helpers work.
 * It can ask nothing of anyone, and is killed, with all that it started, when time is up. Blocks.
 */
#pragma once

#include "store/base/error.h"

struct remote {
    const char *sync_repo, *url;
    guint seconds;
    const gint *cancelled; /* read atomically */
};

/* Makes the depot's branches the remote's. EUCLEAN if the depot is at fault. */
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

/*
 * Sets `*file` to "PATH on BRANCH" for a file outside the machines' branches that a forge would not
 * put into a new repository, or to NULL if there is none.
 */
gboolean remote_find_code(const struct remote *remote, char **file, GError **error);
