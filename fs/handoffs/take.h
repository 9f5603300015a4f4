/*
 * What takes a handoff: the serving of the last byte of a text that holds it whole, to a caller
 * that may have it (choice.h). Which reads count depends on their kind:
 *
 *                    latest.md   by its name
 *   READ_SHOWN       yes         yes, unless it is more than reaches the reader whole
 *   READ_AUTOMATIC   yes         yes; but neither once the client's child has read that path
 *   READ_UNKNOWN     yes         no; and sed and its like take only for a script
 *   READ_PROBE       no          no
 *   READ_FOR_EDIT    no          no
 *
 * A client that may be only looking takes nothing until its hook says that it showed the whole.
 * Nothing is taken by a caller whose session is in doubt, or with `consume = manual`.
 */
#pragma once

#include "fs/handoffs/choice.h"

/* What an open of `path` with these flags is, if that is a latest.md. */
struct approach take_approach(const struct tree_call *call, const char *path, int flags);

/* Whether reads by this caller can take anything. */
gboolean take_is_possible(const struct tree_call *call);

/* Records in the item what its text, rendered from `view`, delivers. Keeps `answers`, their keys.
 */
void take_offer(struct item *item, const struct approach *approach, const struct latest_view *view,
                GPtrArray *answers);

/* Whether the item was made for such a read. */
gboolean take_is_offered(const struct item *item, const struct approach *approach);

/* Takes what the item offers, and records that the caller was given so many bytes. */
gboolean take_offered(const struct tree_call *call, const struct item *item, gsize bytes,
                      GError **error);

/* Call for each read of latest.md or of an open handoff. */
void take_note_read(const struct tree_call *call, const char *path);

/* What a latest.md offers is reserved until it is served or closed, so only one session gets it. */
void take_open_latest(struct tree_reading *reading);
void take_open_by_name(const struct tree_call *call, struct tree_reading *reading);

/* The client's last read of `path` has turned out to show only a part, and so took nothing. */
gboolean take_undo_read(const struct tree_call *call, const char *path, GError **error);

/* It has turned out to show the whole, which is news if the client might have been only looking. */
gboolean take_confirm_look(const struct tree_call *call, const char *path, GError **error);

/* A resumed session takes nothing new, but it may have before its id was known, from `since` on. */
gboolean take_undo_provisional(const struct tree_call *call, gint64 session, gint64 since,
                               GError **error);

/* An agent's session takes what it gave back before `time`, if that is still pending. */
gboolean take_back(const struct tree_call *call, gint64 time, GError **error);
