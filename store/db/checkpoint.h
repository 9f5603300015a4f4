/* A session's work in progress in one checkout. */
#pragma once

#include "store/db/db.h"

/* Any string may be NULL. */
struct db_checkpoint {
    gint64 checkout, session;
    char *state, *todos; /* JSON */
    char *summary;
    gint64 active;   /* when any of those last changed */
    gboolean ended;  /* the session has said so */
    gboolean closed; /* the worktree has been looked at since the session ended */

    /* The worktree. */
    gint64 taken; /* when, or 0 */
    char *branch, *head, *uncommitted;
    gint64 patch; /* a content, or 0 */
};

void db_checkpoint_free(struct db_checkpoint *checkpoint);
typedef struct db_checkpoint DbCheckpoint;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbCheckpoint, db_checkpoint_free)

/* One that is not stored yet is empty. */
struct db_checkpoint *db_checkpoint_get(struct db *db, gint64 checkout, gint64 session,
                                        GError **error);

/* Those of a checkout, or with -1 of all. The array owns them, newest first. */
GPtrArray *db_checkpoint_list(struct db *db, gint64 checkout, GError **error);

gboolean db_checkpoint_save(struct db *db, const struct db_checkpoint *checkpoint, GError **error);
gboolean db_checkpoint_delete(struct db *db, const struct db_checkpoint *checkpoint,
                              GError **error);
