/* When a read consumes a handoff, and what consuming is. */
#pragma once

#include "fs/core/rules.h"

/* Whether this open may consume anything at all. */
gboolean consume_is_allowed(const struct tree_call *call, int flags);

/*
 * After its Bash has read a file, even with head, a client opens that file itself and shows the
 * model nothing of it. Its Read tool differs by O_NOFOLLOW, in the versions that say.
 */
gboolean consume_is_unasked(const struct tree_call *call, const struct tree_reading *reading);

/*
 * Whether the open may be for a client's import. That must get the view in its fence, and never the
 * text that the client has written there.
 */
gboolean consume_may_be_import(const struct tree_call *call, const struct tree_reading *reading);

/* An agent takes only what was written before it began. */
gboolean consume_is_too_late(const struct tree_call *call, const struct db_entry *handoff);

/* The name that consuming gives the pending handoff at `path`. */
char *consume_name(const struct tree_call *call, const char *path, GError **error);

/* Keeps what the reading delivers until it is served or closed, so that only one session gets it.
 */
void consume_reserve(struct tree_reading *reading);
gboolean consume_is_reserved_by_other(const struct tree_call *call, gint64 entry);

/* The `finished` steps of a reading of latest.md, and of a handoff by its name. */
gboolean consume_offers(const struct tree_call *call, struct tree_reading *reading, GError **error);
gboolean consume_by_name(const struct tree_call *call, struct tree_reading *reading,
                         GError **error);

/* Makes pending again what the session has consumed of its own since `time`. */
gboolean consume_give_back_own(const struct tree_call *call, gint64 session, gint64 time,
                               GError **error);
