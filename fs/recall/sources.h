/*
 * Where excerpts come from: the topics, pages and lessons of the caller's project and of the memory
 * for all projects, through the search index; and the project's standing decisions.
 */
#pragma once

#include "fs/history/search_rank.h"
#include "fs/recall/excerpt.h"

/* Has the newest changes indexed. Nobody has asked for recall, so it does not wait for the rest. */
void sources_freshen(const struct tree_call *call);

/*
 * Adds the excerpts of the `wanted` best hits to `excerpts`. A small topic is one excerpt, and
 * elsewhere each item of a list is.
 */
struct search_answer *sources_search(const struct tree_call *call, const char *text,
                                     enum search_mode mode, guint wanted, GPtrArray *excerpts,
                                     GError **error);

/* Adds the decisions that `is_wanted`. */
gboolean sources_add_decisions(const struct tree_call *call,
                               gboolean (*is_wanted)(gconstpointer data, const char *text),
                               gconstpointer data, GPtrArray *excerpts, GError **error);

/* A page is written anew whenever lines move, so this gives an excerpt of one its own time. */
gboolean sources_find_time(const struct tree_call *call, struct excerpt *excerpt, GError **error);
