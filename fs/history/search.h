/* The search index. It follows the entries at a distance, so that no write waits for it. */
#pragma once

#include "fs/core/feature.h"
#include "fs/history/search_results.h"

extern const struct feature search_feature;

/* A file outside the store that is ranked beside those in it. It leaves no trace there. */
struct search_guest {
    const char *path; /* absolute */
    gint64 mtime;
    GBytes *bytes;
};

/*
 * Ranked passages from the attached folders but the `hidden`: the caller's project and the call's
 * folder, which may be NULL, or `all`.
 */
struct search_results *search_tree(struct tree *tree, struct tree_call call, const char *words,
                                   gboolean all, GPtrArray *hidden, GError **error);

/* .baton/search/WORDS, where `rest` is the words. */
ask_func search_ask;
gboolean search_look(const struct tree_call *call, const char *path, const char *rest,
                     struct item *item, GError **error);

/* Indexes changed entries, the newest first, for a moment. Says whether none is left. */
gboolean search_catch_up(struct tree *tree, gboolean *complete, GError **error);

/*
 * The same, once the folders' pages are laid out. Returns whether none is left. If the store cannot
 * be written, the index can still be searched as it is.
 */
gboolean search_freshen(struct tree *tree, GPtrArray *folders, gint64 now);

/* Has upkeep go on with what an earlier server, or a migration, left to be indexed. */
void search_resume(struct tree *tree, gint64 now);

/*
 * Puts struct search_guest into the index, in a transaction that the caller must roll back. Returns
 * an array that owns a made-up struct db_entry for each. Clears `*complete` if they were too large.
 */
GPtrArray *search_index_guests(struct db *db, GArray *guests, gboolean *complete, GError **error);
