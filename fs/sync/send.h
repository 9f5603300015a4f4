/*
 * Sending this machine's changes, a batch at a time: sync_out_gather(); on a worker
 * sync_out_screen() and sync_out_commit(); sync_out_record(); and only then the push.
 */
#pragma once

#include "fs/sync/selection.h"
#include "store/git/sync_repo.h"

struct sync_out;

/*
 * Only changes to files whose state in `listing`, the remote's, has been taken in. `since` is 0, or
 * the id of a version up to which everything has been sent.
 */
struct sync_out *sync_out_gather(const struct sync_state *site, GPtrArray *shares, GTree *listing,
                                 gint64 since, GError **error);
void sync_out_free(struct sync_out *out);

/* Whether some were left for another batch. */
gboolean sync_out_has_more(const struct sync_out *out);

/* Whether some were left because they are open for writing. */
gboolean sync_out_has_open(const struct sync_out *out);

/* Holds back what withhold.h must read to judge. Returns how many changes are left. */
guint sync_out_screen(struct sync_out *out, GTree *listing);

/*
 * After that: whether the next round must look at everything, since a file is held back, or since
 * a second clone here has yet to take in what the first one sends.
 */
gboolean sync_out_leaves_work(const struct sync_out *out);

/* Makes the changes to `listing`, and moves `*head` to a commit of that, if there were any. */
gboolean sync_out_commit(struct sync_out *out, struct sync_repo *sync_repo, GTree *listing,
                         char **head, GError **error);

/* In your transaction: stores what is held back and, if `sending`, what is about to be sent. */
gboolean sync_out_record(const struct sync_out *out, gboolean sending, GError **error);
