/* Who is to write which files of a checkout. */
#pragma once

#include "store/db/db.h"

struct db_claim {
    gint64 checkout, session;
    char *name; /* the owner within the session, or "" */
    char *pattern;
    gint64 time;
    gint64 active; /* when the session was last heard from */
};

/* For an array that db_claim_list() gave. */
struct db_claim *db_claim_copy(const struct db_claim *claim);

/* Those of a checkout, or with -1 of all. The array owns them, oldest first. */
GPtrArray *db_claim_list(struct db *db, gint64 checkout, GError **error);

/* One that is held already keeps its time. */
gboolean db_claim_add(struct db *db, const struct db_claim *claim, GError **error);
gboolean db_claim_delete(struct db *db, const struct db_claim *claim, GError **error);
gboolean db_claim_delete_session(struct db *db, gint64 session, GError **error);

/* Makes `now` the last activity of the session's claims that had any between the two times. */
gboolean db_claim_renew(struct db *db, gint64 session, gint64 after, gint64 before, gint64 now,
                        GError **error);

/* For a clock that was set back: makes every claim that was active after `after` active `now`. */
gboolean db_claim_rewind(struct db *db, gint64 after, gint64 now, GError **error);
