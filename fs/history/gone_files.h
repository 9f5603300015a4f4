/*
 * Checking a note against the caller's repository: "src/auth.c is now src/login.c".
 *
 * Ask for each note, have the query answered, and then take the remarks. Ask only for notes of the
 * caller's own project, since a name in any other means nothing here.
 */
#pragma once

#include "fs/caller/repo_query.h"

/* Of a larger text, only so much is looked at. */
#define GONE_FILES_MAX_BYTES ((gsize)256 << 10)

/*
 * Asks about the files that `shown` names, which is `note` or a part of it. `key` is the asker's.
 * Adds nothing to the query if the text names no file.
 */
void gone_files_ask(struct repo_query *repo_query, gint64 key, GBytes *shown, GBytes *note);

/*
 * One short line, safe to print: "a.c is now b.c; c.c has been deleted". NULL if nothing is gone,
 * or that is not known. `repo_query` may be NULL.
 */
char *gone_files_remark(const struct repo_query *repo_query, gint64 key);

/* The same for an answer, which may be NULL, with at most so many of its files. */
char *gone_files_text(const struct gone *gone, guint most);
