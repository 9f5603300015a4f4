/*
 * Who gets a handoff. A struct recipients judges many handoffs for one caller, and caches as it
 * goes. Whether a read then consumes what it got is for consume.h to say.
 */
#pragma once

#include "fs/core/sessions.h"
#include "fs/handoffs/format/latest.h"

enum relation {
    RELATION_FOR_READER,
    RELATION_OTHER_CHECKOUT,
    RELATION_OTHER_PROJECT,
    RELATION_UNASSIGNED,
};

struct recipients;

struct match {
    enum relation relation;
    const struct db_origin *author; /* borrowed from the recipients, as is `project` */
    const char *project;            /* its name, or NULL if it has none */
    gboolean own;                   /* the caller's session wrote it */
};

struct recipients *recipients_new(const struct tree_call *call);
void recipients_free(struct recipients *recipients);

typedef struct recipients Recipients;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipients, recipients_free)

gboolean recipients_judge(struct recipients *recipients, const struct db_entry *handoff,
                          struct match *match, GError **error);

const struct db_origin *recipients_origin(struct recipients *recipients, gint64 id, GError **error);

/*
 * Whether what was written in `checkout` (or NULL) was written in the project at `here` (or NULL).
 */
gboolean recipients_same_project(const struct db_checkout *checkout, const struct checkout *here);

/* Whether the origin's session is the caller's. */
gboolean recipients_is_callers(const struct tree_call *call, const struct db_origin *origin);

/* Whether the caller's session wrote it, in the caller's project. */
gboolean recipients_is_own_here(const struct tree_call *call, const struct db_origin *author);

/* Whether `taker` is an agent that has ended with no handoff since `time`, and with no commit. */
gboolean recipients_left_nothing(const struct tree_call *call, const struct db_origin *taker,
                                 gint64 time, gboolean *nothing, GError **error);

/* Whether the caller may have this handoff by reading it by its name. */
gboolean recipients_may_take(const struct tree_call *call, const struct db_entry *handoff,
                             gboolean *may, GError **error);

/* What a handoff is to the caller's latest.md. Its pointers are borrowed from the recipients. */
struct selected {
    const struct db_entry *handoff;
    struct match match;
    const struct db_origin *taker; /* if it is consumed */
    gboolean is_shown;
    enum latest_reason reason; /* if it is shown; LATEST_DELIVER if the caller may consume it */
    enum latest_aside aside;   /* if it is only named */
};

/*
 * The struct selected for the handoffs in `folder`: the pending, newest first, then the consumed.
 * Those that others have taken after `taken_after` are named. Call it at most once.
 */
GArray *recipients_select(struct recipients *recipients, const char *folder, gint64 taken_after,
                          GError **error);
