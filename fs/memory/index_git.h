/*
 * Git must find a memory folder as it left it. So from the moment that git uses the folder until
 * something else writes there, the stored pages are git's: they change only as git changes them,
 * and they are what git and the plain copy have. The notes follow them, and everyone else reads
 * pages that are laid out from the notes as ever, but kept in memory (index_read.c).
 *
 * In a repository, what is found in the plain copy counts as git's doing too.
 */
#pragma once

#include "fs/core/rules.h"

/* What git itself is served. To it the pages are files like any other. */
extern const struct rules index_git_rules;

/* Call before taking in a change from the plain copy. Sets whether that counts as git's. */
gboolean index_git_enter(const struct tree_call *call, gboolean *is_git, GError **error);

/* The pages are out of date, and ours again, whoever the caller is. */
gboolean index_git_take_back(const struct tree_call *call, GError **error);

/* Call when a topic or the notes have changed: the pages are out of date, and maybe ours again. */
gboolean index_outdate(const struct tree_call *call, GError **error);

/* index_delete(), unless the removal was git's: then no note goes that is on another of its pages.
 */
gboolean index_git_delete(const struct tree_call *call, const char *path, GBytes *shown,
                          GError **error);

gboolean index_git_import(const struct tree_call *call, const struct tree_import *change,
                          GError **error);
