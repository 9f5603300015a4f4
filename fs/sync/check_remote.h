/*
 * Making sure, before anything is pushed, that the remote is not a project's: everyone who can read
 * that would get the notes of all projects. sync_check_new(), and then sync_check_run() on a
 * worker.
 */
#pragma once

#include "fs/sync/selection.h"
#include "store/git/remote.h"

/* How each refusal ends. */
#define SYNC_CHECK_ADVICE "so no notes go there. Name a private repository that is only for notes"

struct sync_check;

/* `is_new`: the user has just named the remote, in the checkout at `root` unless that is NULL. */
struct sync_check *sync_check_new(struct db *db, gboolean is_new, const char *root, GError **error);
void sync_check_free(struct sync_check *check);

/* EPERM if it is a project's. With `fetch`, also looks at what its other branches and tags hold. */
gboolean sync_check_run(const struct sync_check *check, const struct remote *remote, gboolean fetch,
                        GError **error);
