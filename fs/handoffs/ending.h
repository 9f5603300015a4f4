/*
 * What closes a taken handoff, or brings it back. When its last taker hands off, clears or ends:
 *
 *   it was continued (continued.h), and the taker was not killed     closed
 *   the taker handed off something else, or its files got a commit   still taken
 *   neither, and the taker has cleared or ended                      pending
 *
 * One that has come back from three attended sessions stays taken, as does one that a terminal or
 * another machine has taken.
 *
 * Git must say what a taker has committed, so there are two steps: asking, and following the
 * answers. A tick does both as soon as a taker has ended. A read does not wait for that, and asks
 * too.
 */
#pragma once

#include "fs/core/rules.h"

/* The key of the process whose end is that of the caller's session, or NULL. */
const char *ending_process_of(const struct caller *caller);

/* Has the end of a taker's process (or NULL) noticed at once. */
void ending_watch(const struct tree_call *call, const char *process);

/* The caller's process runs, if it is a taker's. It may have begun another session. */
gboolean ending_note_seen(const struct tree_call *call, GError **error);

/* `handoff` has just been written by the caller. In its transaction. */
gboolean ending_hand_off(const struct tree_call *call, const struct db_entry *handoff,
                         GError **error);

/*
 * The two steps, for the takers in the caller's checkout. `is_leaving` says that the caller's own
 * session ends. The second is a transaction, and its query may be NULL.
 */
gboolean ending_ask(const struct tree_call *call, gboolean is_leaving,
                    struct repo_query *repo_query, GError **error);
gboolean ending_follow(const struct tree_call *call, gboolean is_leaving,
                       const struct repo_query *repo_query, GError **error);

/* As struct feature and struct rules have them. */
void ending_take_answers(struct tree *tree, struct caller *caller,
                         const struct repo_query *repo_query, gint64 now);
gboolean ending_settle(const struct tree_call *call, gboolean final, GError **error);
