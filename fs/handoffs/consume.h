/*
 * When a read consumes a handoff, and what consuming is.
 *
 * A handoff is consumed once the last byte of a text that holds it whole has been served, to a
 * caller that may have it (recipients.h). Which reads count depends on their kind:
 *
 *                    latest.md   by its name
 *   READ_SHOWN       yes         yes, unless one cat prints more than fits in latest.md
 *   READ_AUTOMATIC   yes         yes; but neither once the client's child has read that path
 *   READ_UNKNOWN     yes         no
 *   READ_PROBE       no          no
 *   READ_FOR_EDIT    no          no
 *
 * Nothing is consumed by a caller whose session is in doubt, or where consuming is set to manual.
 *
 * Consuming is a rename to X_done.md. Anyone may do that by hand, or move it to a folder such as
 * done/, and so becomes its taker. Renaming it back makes it pending again.
 */
#pragma once

#include "fs/core/rules.h"
#include "fs/handoffs/format/latest.h"

/* Whether a read by this caller may consume, as far as that is known before the open. */
gboolean consume_is_possible(const struct tree_call *call);

/* The name that consuming gives the pending handoff at `path`. */
char *consume_name(const struct tree_call *call, const char *path, GError **error);

/* Records in the item what its text, rendered from `view`, delivers. Keeps `answers`, their keys.
 */
void consume_offer(struct item *item, const struct latest_view *view, GPtrArray *answers);

/* Call for each read of latest.md or of a pending handoff. */
void consume_note_read(const struct tree_call *call, const char *path);

/*
 * For the open of a latest.md with an offer. FALSE if this read consumes nothing after all. Else
 * what it offers is reserved until it is served or closed, so that only one session gets it.
 */
gboolean consume_open_latest(const struct tree_call *call, struct tree_reading *reading);

/* For the open of any other file. */
void consume_open_by_name(const struct tree_call *call, struct tree_reading *reading);

/* Records the caller as the taker of a handoff that the rename consumes. */
gboolean consume_note_rename(const struct tree_call *call, struct db_entry *entry,
                             enum entry_role was, GError **error);

/* Makes pending again what the session has consumed of its own since `time`. */
gboolean consume_give_back_own(const struct tree_call *call, gint64 session, gint64 time,
                               GError **error);
