/* What a write of the whole of lessons.md or decisions.md means for the file that keeps them. */
#pragma once

#include "fs/baton/format/journal.h"

struct journal_edit {
    gboolean is_edit;   /* the text was made from the view; any other only adds */
    GPtrArray *removed; /* the view's entries that it lacks, as strings */
    GPtrArray *added;   /* as from journal_split() */
};

/*
 * `served` is the view that the writer started from, or NULL if that is not known, and `current` is
 * the view as it is now. An entry that the writer cannot have seen is never removed.
 */
void journal_edit_find(struct journal_edit *edit, GBytes *served, GBytes *current, GBytes *written);

/* Fails with EPERM if the edit removes an entry of `journal` that another file holds. */
gboolean journal_edit_check(const struct journal_edit *edit, const struct journal *journal,
                            GError **error);

/*
 * The text `kept` without the removed entries. An added entry that resembles a removed one takes
 * its place, and leaves `added`. If that is a numbered decision, it is made to supersede it
 * instead.
 */
GBytes *journal_edit_apply(struct journal_edit *edit, GBytes *kept);

void journal_edit_clear(struct journal_edit *edit);
typedef struct journal_edit JournalEdit;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JournalEdit, journal_edit_clear)
