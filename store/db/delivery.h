/* What each session was given of the handoffs. The same again only renews its time and size. */
#pragma once

#include "store/db/db.h"

/* These numbers are stored. The first three are automatic loads. */
enum delivery_way {
    WAY_IMPORT = 0,
    WAY_USERS_HOOK = 1, /* a hook of the user's own that reads latest.md */
    WAY_START_HOOK = 2,
    WAY_PROMPT = 3,
    WAY_READ = 4, /* of latest.md, on purpose */
    WAY_NAME = 5,
};

struct db_delivery {
    gint64 session;
    char *process; /* the client's, or "" */
    enum delivery_way way;
    gint64 time;
    gint64 bytes;   /* 0 if the hook chose, and left the text to the import */
    GArray *whole;  /* the gint64 ids of the handoffs, some of which may be gone */
    GArray *listed; /* the same for those that it was shown as entries */
};

gboolean db_delivery_add(struct db *db, const struct db_delivery *delivery, GError **error);

/* An array that owns them, oldest first. */
GPtrArray *db_delivery_of_session(struct db *db, gint64 session, GError **error);

/* Whether the client with this process has loaded latest.md by itself, in any of its sessions. */
gboolean db_delivery_process_loads(struct db *db, const char *process, gboolean *loads,
                                   GError **error);

gboolean db_delivery_prune(struct db *db, gint64 time, GError **error);

static inline gboolean delivery_way_is_automatic(enum delivery_way way)
{
    return way <= WAY_START_HOOK;
}
