/*
 * Making sure, before anything is pushed, that the remote is not a project's: everyone who can read
 * that would get the notes of all projects. check_remote_new(), and then check_remote_run() on a
 * worker.
 */
#pragma once

#include "fs/sync/selection.h"
#include "store/git/remote.h"

/* How each refusal ends. */
#define SYNC_CHECK_ADVICE "so no notes go there. Name a private repository that is only for notes"

struct check_remote;

/* `is_new`: the user has just named the remote, in the checkout at `root` unless that is NULL. */
struct check_remote *check_remote_new(struct db *db, gboolean is_new, const char *root,
                                      GError **error);
void check_remote_free(struct check_remote *check);

/* EPERM if it is a project's. With `fetch`, also looks at what its other branches and tags hold. */
gboolean check_remote_run(const struct check_remote *check, const struct remote *remote,
                          gboolean fetch, GError **error);
