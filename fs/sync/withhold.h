/*
 * What sync holds back, although selection.h shares it. A file stays on this machine while:
 *
 *   - it is open for writing;
 *   - its change looks like an accident, and the user has not decided (accidents.h judges that);
 *   - it has a secret in its text or in what is sent with it (store/text/secrets.h finds those);
 *   - the remote has no room for its name; or
 *   - it was renamed, and the new name stays for one of these reasons.
 */
#pragma once

#include "fs/sync/selection.h"
#include "store/text/secrets.h"

/* For one batch of changes. */
struct withhold;

/* Ends the holds in folders that are not among `shares`. */
struct withhold *withhold_new(struct db *db, GPtrArray *shares, GError **error);
void withhold_free(struct withhold *withhold);

/* Turns to a share, whose files are as selection_files() gives them. Ends holds that are over. */
gboolean withhold_enter(struct withhold *withhold, const struct share *share, GHashTable *files,
                        GError **error);

/* Whether a change in that share stays, by what is known without reading it. */
gboolean withhold_check(struct withhold *withhold, const char *name, const char *path,
                        gboolean is_deletion);

/*
 * For a worker: why a text stays, with a NULL kind if it need not. `labels` is all that would go to
 * the remote with it, and `listing` is the remote's.
 */
struct secret withhold_screen(struct withhold *withhold, const char *name, GBytes *text,
                              const char *labels, GTree *listing);

/* A deletion is sent in any case, but without such labels. */
gboolean withhold_has_secret(const char *labels);

/* Whether the deletion that is half of a rename to `successor` stays. That may be NULL. */
gboolean withhold_awaits(const struct withhold *withhold, const char *successor);

gboolean withhold_has_any(const struct withhold *withhold);
gboolean withhold_has_open(const struct withhold *withhold);
