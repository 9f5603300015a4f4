/*
 * Which of the handoffs that a session took it has continued. One is continued if the session's own
 * handoff has its subject; or, unless the user asked for something else (wishes.h), if
 *
 *   - its checkout has gained, while the session ran, a commit to one of its files;
 *   - the session's own handoff names one of its files; or
 *   - it names no file, and the session took nothing else and handed off.
 *
 * Its files are those that it names or left uncommitted. Of several that the session took, a file
 * counts for the one that alone names it.
 */
#pragma once

#include "fs/core/rules.h"
#include "store/db/taking.h"

/* The question for git about the commits made from the taking until `until`. */
struct commits *continued_question(const struct db_taking *taking, gint64 until);

/*
 * Sets `continued` and `saw_commit` in one session's takings, by the evidence: git's answers,
 * and the handoff that the session has just written. Either may be NULL. Saves nothing.
 */
gboolean continued_judge(const struct tree_call *call, GPtrArray *takings,
                         const struct repo_query *repo_query, GBytes *own_handoff, GError **error);

/* Asks about the commits of the caller's session. The call is in the handoffs folder. */
gboolean continued_ask(const struct tree_call *call, struct repo_query *repo_query, GError **error);

/*
 * The task that the caller has continued, as an array that owns its struct db_entry: those that its
 * commits speak for, else the last that it asked for, else the only one that it took.
 */
GPtrArray *continued_by_caller(const struct tree_call *call, GError **error);
