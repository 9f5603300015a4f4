/*
 * The numbers of decisions, and which one a "supersedes #N" means.
 *
 * Machines that are offline can each give out the same number. The first of such twins in the file
 * is then shown as #2, and the next as #2b. A new decision also keeps, in its stamp, a fingerprint
 * of each one that it supersedes, so that it means the same one after any merge:
 *
 *     - #3 (2026-03-16 08:41, claude, main, retires 2.5d41402a): Use cents; supersedes #2
 */
#pragma once

#include "fs/baton/format/journal.h"

/* Puts the newest first, and marks those that another says it supersedes. */
void decisions_settle(struct journal *journal);

/* The highest number that the file has given out. */
guint decisions_last_number(GBytes *kept);

/* The line that keeps a removed decision's number from being given out again. */
void decisions_append_removed(GString *out, guint number);

/* A written entry's words, made to supersede `old`. */
char *decisions_restate(const char *entry, const struct journal_entry *old);

struct decision_stamp {
    guint number;
    gint64 time;
    const char *session;
    const char *branch; /* or NULL */
};

/*
 * The list item that keeps a written entry. `kept` has the decisions that it can supersede. An
 * entry that comes with the stamp of one of them is a new wording of that one.
 */
void decisions_append(GString *out, const char *entry, const struct decision_stamp *stamp,
                      const struct journal *kept);
