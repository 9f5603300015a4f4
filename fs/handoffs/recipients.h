/* Whom a handoff is for. An audience judges many handoffs for one caller, and caches as it goes. */
#pragma once

#include "fs/core/sessions.h"

enum standing {
    STANDING_FOR_READER,
    STANDING_OTHER_CHECKOUT,
    STANDING_OTHER_PROJECT,
    STANDING_UNASSIGNED,
};

struct audience;

struct verdict {
    enum standing standing;
    const struct db_origin *author; /* borrowed from the audience, as is `project` */
    const char *project;            /* its name, or NULL if it has none */
    gboolean own;                   /* the caller's session wrote it */
};

struct audience *audience_new(const struct tree_call *call);
void audience_free(struct audience *audience);

typedef struct audience Audience;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audience, audience_free)

gboolean audience_judge(struct audience *audience, const struct db_entry *handoff,
                        struct verdict *verdict, GError **error);

const struct db_origin *audience_origin(struct audience *audience, gint64 id, GError **error);

/*
 * Whether what was written in `checkout` (or NULL) was written in the project at `place` (or NULL).
 */
gboolean audience_same_project(const struct db_checkout *checkout, const struct place *place);

/* Whether the origin's session is the caller's. */
gboolean audience_is_callers(const struct tree_call *call, const struct db_origin *origin);

/* Whether the caller's session wrote it, in the caller's project. */
gboolean audience_is_own_here(const struct tree_call *call, const struct db_origin *author);

/* Whether `taker` is an agent that has ended with no handoff since `time`, and with no commit. */
gboolean audience_left_nothing(const struct tree_call *call, const struct db_origin *taker,
                               gint64 time, gboolean *nothing, GError **error);
