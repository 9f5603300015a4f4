/*
 * When to sync: shortly after a change, at the start and every few minutes, and ever less often
 * while it fails. With sync off, nothing runs.
 */
#pragma once

#include "fs/config/settings.h"
#include "fs/sync/confirm.h"
#include "fs/sync/round.h"

struct sync;

struct sync_hooks {
    /* The real path of the handoffs folder, for the caller to free. */
    char *(*find_handoffs)(gpointer data);
    /* A round has ended. */
    void (*ended)(gpointer data);
    gpointer data;
};

struct sync *sync_new(struct db *db, struct tree *tree, struct settings *settings,
                      const struct sync_hooks *hooks);

/* Only while no round runs. */
void sync_free(struct sync *sync);

/* From now on it runs by itself, until sync_stop(). */
void sync_start(struct sync *sync);
void sync_stop(struct sync *sync);

/* Something may be new: a change, or if `at_once` what is shared. Only sets a timer. */
void sync_nudge(struct sync *sync, gboolean at_once);

/* Ends the round that runs, if any. For a moment no other starts unasked. */
void sync_interrupt(struct sync *sync);
gboolean sync_is_ending(const struct sync *sync);

/* EBUSY while a round runs. */
gboolean sync_check_idle(const struct sync *sync, GError **error);

/*
 * With `url` NULL, turns it off. Only while no round runs. `root` is the user's checkout, or NULL.
 * If the next round finds that the remote is a project's, the former one is set again.
 */
gboolean sync_set_remote(struct sync *sync, const char *url, const char *root, GError **error);

/* As confirm_record(). Only while no round runs. */
gboolean sync_decide(struct sync *sync, const char *root, enum sync_decision decision,
                     GError **error);

/* Calls `done` once, later, after rounds that began from now on have left nothing, or failed. */
void sync_now(struct sync *sync, sync_round_func done, gpointer data);

/* Deletes the local sync repository, on a worker. Only while no round runs; none starts meanwhile.
 */
void sync_delete_sync_repo(struct sync *sync, tree_ended_func *ended, gpointer data);
