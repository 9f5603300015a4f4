/* Who did something, and where: sessions, checkouts, and origins, which pair the two. */
#pragma once

#include "store/db/db.h"

struct db_session {
    gint64 id;
    char *key;
    int kind;
    char *label;
    char *owner; /* the process that it lives in, or NULL */
    gboolean provisional;
    gint64 began;
};

struct db_checkout {
    gint64 id;
    char *key;
    gboolean is_git;
    char *project, *name, *root, *main_root;
    char *reflog_hash; /* or NULL */
    char *former_root; /* the main root before a move, or NULL */
    char *alias;       /* another key of the project, or NULL */
};

/* Reference-counted and shared, so never to be changed. */
struct db_origin {
    gint64 id;
    struct db_session *session;   /* or NULL */
    struct db_checkout *checkout; /* or NULL */
    char *branch, *head;          /* "" if unknown */
};

void db_session_free(struct db_session *session);
void db_checkout_free(struct db_checkout *checkout);
void db_origin_unref(struct db_origin *origin);

typedef struct db_session DbSession;
typedef struct db_checkout DbCheckout;
typedef struct db_origin DbOrigin;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbSession, db_session_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbCheckout, db_checkout_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbOrigin, db_origin_unref)

/* Lookups set their result to NULL if there is none. Saving inserts and sets the id, or updates. */

gboolean db_session_get(struct db *db, gint64 id, struct db_session **session, GError **error);
gboolean db_session_find(struct db *db, const char *key, struct db_session **session,
                         GError **error);

/* The session that began last in this process. */
gboolean db_session_current(struct db *db, const char *owner, struct db_session **session,
                            GError **error);

/* So many characters of the id that a client gave its session stand for all of it. */
#define DB_SHORT_AGENT_ID 8

/* The newest session whose key is some prefix, a colon, and `name`, which may be such a start. */
gboolean db_session_find_named(struct db *db, const char *name, struct db_session **session,
                               GError **error);
gboolean db_session_save(struct db *db, struct db_session *session, GError **error);

/* Makes all that `from` did the work of `to`, and deletes `from`. */
gboolean db_session_merge(struct db *db, gint64 from, gint64 to, GError **error);

/* Deletes the sessions that began before `time` and left no trace. */
gboolean db_session_prune(struct db *db, gint64 time, GError **error);

gboolean db_checkout_get(struct db *db, gint64 id, struct db_checkout **checkout, GError **error);
gboolean db_checkout_find(struct db *db, const char *key, struct db_checkout **checkout,
                          GError **error);
GPtrArray *db_checkout_list(struct db *db, GError **error);
gboolean db_checkout_save(struct db *db, struct db_checkout *checkout, GError **error);

/* Whether any file that is still there was written from within it. */
gboolean db_checkout_has_written(struct db *db, gint64 id, gboolean *found, GError **error);

/* The id of the one that last used a memory folder, or 0. */
gboolean db_checkout_of_memory(struct db *db, gint64 folder, gint64 *id, GError **error);

/* The origin's id, which is made if new. Either id may be 0, and either string NULL. */
gint64 db_origin_ensure(struct db *db, gint64 session, gint64 checkout, const char *branch,
                        const char *head, GError **error);

/* The same with the files that were uncommitted, or NULL. They are only read when asked for. */
gint64 db_origin_ensure_with(struct db *db, gint64 session, gint64 checkout, const char *branch,
                             const char *head, const char *uncommitted, GError **error);
gboolean db_origin_uncommitted(struct db *db, gint64 id, char **uncommitted, GError **error);

/* Origin 0 has neither session nor checkout. */
struct db_origin *db_origin_get(struct db *db, gint64 id, GError **error);

/* Where a checkout stood when the session was first seen in it. Later notes change nothing. */
gboolean db_visit_note(struct db *db, gint64 session, gint64 checkout, const char *head,
                       gint64 time, GError **error);
gboolean db_visit_get(struct db *db, gint64 session, gint64 checkout, char **head, gint64 *time,
                      GError **error);
