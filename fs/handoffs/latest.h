/* latest.md: what it holds for a caller, in latest_read.c, latest_view.c and latest_parts.c, and
 * writing it. */
#pragma once

#include "fs/core/caller_view.h"
#include "fs/handoffs/choice.h"

/* A client goes on seeing what it wrote to latest.md. The data is a GBytes. */
extern const struct caller_view_kind latest_as_written;

/* In any letter case, in any folder that is not hidden. */
gboolean latest_is_name(const char *path);

/* What `folder`'s latest.md holds, for a read that takes nothing, under the name `path`. */
gboolean latest_peek(const struct tree_call *call, const char *folder, const char *path,
                     struct item *item, GError **error);

/* Whether git can tell what has happened since the handoff with this match, and the question. */
gboolean latest_has_drift(const struct tree_call *call, const struct match *match);
gboolean latest_ask_drift(const struct tree_call *call, const struct db_entry *handoff,
                          const struct db_origin *author, GBytes *text,
                          struct repo_query *repo_query, GError **error);

/* Fills the view's parts. Adds to `answers` the key of each entry of the first. */
gboolean latest_add_parts(const struct tree_call *call, struct latest_view *view,
                          GPtrArray *answers, GError **error);

/* Asks the repository about the handoffs of `folder` that a read may show whole, and the parts. */
gboolean latest_ask_about(const struct tree_call *call, const char *folder,
                          struct repo_query *repo_query, GError **error);

/* The view with the handoffs of `folder` alone, as this read shows them. */
struct latest_view *latest_view_for(const struct tree_call *call, const char *folder,
                                    const struct approach *approach, GError **error);

/* The rules for the name itself. */
ask_func latest_ask;
gboolean latest_quick_stat(const struct tree_call *call, const char *path, struct item *item);
gboolean latest_look(const struct tree_call *call, const char *path, struct item *item,
                     GError **error);
gboolean latest_open(const struct tree_call *call, struct tree_reading *reading, GError **error);
gboolean latest_write(const struct tree_call *call, const char *path,
                      const struct tree_change *change, GError **error);
gboolean latest_rename_onto(const struct tree_call *call, struct db_entry *source, const char *path,
                            GError **error);

/* Accepts a link to a handoff, which changes nothing, and refuses any other. */
gboolean latest_check_link(const struct tree_call *call, const char *path, const char *target,
                           GError **error);

/* A free, pending name beside `path` for a handoff with this text. */
char *latest_generate_name(const struct tree_call *call, const char *path, GBytes *text,
                           gint64 time, GError **error);

/* Finds a handoff with exactly these bytes among `entries`. */
gboolean latest_find_equal(const struct tree_call *call, GPtrArray *entries, GBytes *text,
                           gboolean *found, GError **error);
