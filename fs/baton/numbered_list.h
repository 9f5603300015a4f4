/*
 * The records behind list.md and `batonfs list`, and what a number means.
 *
 * A handoff's number is its place among the project's recent ones, the closed included, so taking,
 * closing and reopening change no number. A new handoff does. Therefore each session's last list is
 * remembered, and a number that has come to mean another handoff can be refused.
 */
#pragma once

#include "fs/baton/format/numbered_list.h"
#include "fs/core/rules.h"

/* For tree_prefetch(), without which the repository's own handoffs are left out. */
#define NUMBERED_LIST_PATH BATON "/list.md"

struct numbered_list *numbered_list_load(const struct tree_call *call, GError **error);

/* Borrowed. ENOENT if there is none. */
const struct list_row *numbered_list_at(const struct numbered_list *list, guint64 number,
                                        GError **error);

/* A new row for any handoff in the call's folder, with the number that it has in `list`, if any. */
struct list_row *numbered_list_describe(const struct tree_call *call,
                                        const struct numbered_list *list,
                                        const struct db_entry *handoff, GError **error);

/* Notes that the caller's session has been shown this list. */
void numbered_list_note_shown(const struct tree_call *call, const struct numbered_list *list);

/* ESTALE if the row's number was another handoff's in the list that the session saw last. */
gboolean numbered_list_check_unmoved(const struct tree_call *call, const struct list_row *row,
                                     GError **error);
