/* Where the caller's project keeps things, whichever mount the caller came through. */
#pragma once

#include "fs/core/rules.h"
#include "store/db/session.h"

/* The files of its memory folder that keep what is written to the views. */
#define KEPT_ANSWERS "answers.md"
#define KEPT_DECISIONS "decisions.md"
#define KEPT_LESSONS "lessons.md"
#define KEPT_PLAN "plan.md"

gboolean project_is_kept(const char *path);

/* For people: "ledger", or words that say there is none. */
const char *project_name(const struct tree_call *call);

/* The first handoffs folder, or NULL. */
struct tree_folder *project_first_handoffs(const struct tree *tree);

/* NULL for a checkout of another machine. */
char *tree_memory_path(const struct tree *tree, const struct db_checkout *checkout);

gboolean tree_is_memory_of(const struct tree_folder *folder, const struct db_checkout *checkout);

/* Whether an absolute path is in one of the folders, be it the caller's or not. */
gboolean tree_has_path(const struct tree *tree, const char *path);

/* The memory folder for all projects, or NULL while there is none. */
struct tree_folder *tree_global_folder(const struct tree *tree);

/*
 * The same call in the handoffs folder, and in the project's memory folder. FALSE if it has none.
 */
gboolean project_in_handoffs(const struct tree_call *call, struct tree_call *there);
gboolean project_in_memory(const struct tree_call *call, struct tree_call *there);

/* The same for a change, which must reach the plain copy too. Says why it cannot be made. */
gboolean project_enter_memory(const struct tree_call *call, struct tree_call *there,
                              GError **error);

/* For people: the path of `name` in the caller's mount. */
char *project_show_path(const struct tree_call *call, const char *name);

/* A regular file of the memory folder; NULL in `*entry` if there is none. */
gboolean project_find(const struct tree_call *call, const char *name, struct db_entry **entry,
                      GError **error);

/* Its text, or of a huge one the last lines. Empty if there is none. */
GBytes *project_read(const struct tree_call *call, const char *name, gint64 *mtime, GError **error);

/* Puts `text` in the place of `old`, which project_read() has just given. */
gboolean project_replace(const struct tree_call *call, const char *name, GBytes *old, GBytes *text,
                         GError **error);

/* Adds whole lines to it. A new file starts with `preamble`. */
gboolean project_append(const struct tree_call *call, const char *name, const char *preamble,
                        const GString *lines, GError **error);
