/* Which sessions have taken a handoff, and what became of that. */
#pragma once

#include "store/db/delivery.h"

/* These numbers are stored. */
enum taker_kind {
    TAKER_ATTENDED = 0, /* an agent that a person talks to */
    TAKER_ONE_SHOT = 1,
    TAKER_TERMINAL = 2,
    TAKER_SCRIPT = 3,
    TAKER_ELSEWHERE = 4, /* on another machine */
};

/* These numbers are stored. In the first two a taking is live: its session has not ended. */
enum taking_stage {
    TAKING_AT_WORK = 0,
    TAKING_HANDED_OFF = 1,
    TAKING_ENDED = 2,
    TAKING_GAVE_BACK = 3,
};

/* These numbers are stored. What the session's user has asked for. */
enum taking_wish {
    WISH_UNKNOWN = 0, /* the handoff came by itself, and no prompt has been heard since */
    WISH_THIS = 1,
    WISH_OTHER = 2,
};

struct db_taking {
    gint64 id; /* 0 until it is saved */
    gint64 entry;
    gint64 origin; /* the taker's */
    char *process; /* whose end is the session's, or NULL */
    enum taker_kind taker;
    enum delivery_way way;
    gint64 time;
    gint64 seen; /* when the session was last known to run */
    char *head;  /* the commits up to this one have been looked at; may be "" */
    enum taking_stage stage;
    gboolean continued;
    enum taking_wish wish;

    /* These are not saved. */
    gint64 session, checkout; /* the origin's */
    gboolean in_git;
    gboolean saw_commit; /* to one of the handoff's files, as continued_judge() finds */
};

/* These return arrays that own their takings, oldest first. */
GPtrArray *db_taking_of_entry(struct db *db, gint64 entry, GError **error);
GPtrArray *db_taking_of_session(struct db *db, gint64 folder, gint64 session, gint64 since,
                                GError **error);
GPtrArray *db_taking_live(struct db *db, gint64 folder, GError **error);

/* Inserts it and sets its id, or updates it. */
gboolean db_taking_save(struct db *db, struct db_taking *taking, GError **error);
gboolean db_taking_delete(struct db *db, gint64 id, GError **error);

/* Sets `seen` in the live takings of a process. */
gboolean db_taking_note_seen(struct db *db, const char *process, gint64 time, GError **error);

gboolean db_taking_delete_all(struct db *db, gint64 entry, GError **error);

/* Deletes those that are not live, and were last seen before `time`. */
gboolean db_taking_prune(struct db *db, gint64 time, GError **error);

static inline gboolean db_taking_is_live(const struct db_taking *taking)
{
    return taking->stage < TAKING_ENDED;
}
