/*
 * How handoffs, memory, history and .baton plug into the tree, which knows none of them by name.
 * Every member is optional. Those that change anything run in the caller's transaction.
 */
#pragma once

#include "fs/agents/hook_event.h"
#include "fs/core/rules.h"

struct latest_view;

typedef gboolean hook_ask_func(const struct tree_call *call, const struct hook_event *event,
                               struct repo_query *repo_query, GError **error);
typedef gboolean hook_answer_func(const struct tree_call *call, const struct hook_event *event,
                                  struct hook_reply *reply, GError **error);

struct feature {
    const struct rules *rules; /* for folders of this kind */
    enum folder_kind kind;
    const struct rules *view_rules; /* for .baton, in every folder */

    /* A session has made a request; a provisional one that began at `since` has turned out to be
     * it. */
    gboolean (*session_seen)(struct tree *tree, const struct caller *caller, gint64 now,
                             GError **error);
    gboolean (*session_merged)(const struct tree_call *call, gint64 session, gint64 since,
                               GError **error);

    /* A repository is about to be asked something, and has answered. */
    gboolean (*add_questions)(const struct tree_call *call, struct repo_query *repo_query,
                              GError **error);
    void (*take_answers)(struct tree *tree, struct caller *caller,
                         const struct repo_query *repo_query, gint64 now);

    /* A conversation has been served the whole of a file, or has written these bytes. */
    reading_func text_read;
    gboolean (*text_written)(const struct tree_call *call, GBytes *bytes, GError **error);

    gboolean (*handoff_written)(const struct tree_call *call, GError **error);

    /* Its parts of latest.md: what they must ask, the text, and that `keys` of it were served. */
    gboolean (*latest_ask)(const struct tree_call *call, struct repo_query *repo_query,
                           GError **error);
    gboolean (*latest_add)(const struct tree_call *call, struct latest_view *view, GPtrArray *keys,
                           GError **error);
    gboolean (*latest_served)(const struct tree_call *call, GPtrArray *keys, GError **error);

    /*
     * A client's hook, in the first handoffs folder and in no transaction: what to ask the
     * repository, and then, with the answers in the caller's `for_reading`, what to add to the
     * reply.
     */
    hook_ask_func *hook_ask;
    hook_answer_func *hook_answer;

    /* Now and then: deletes what has lapsed. */
    gboolean (*sweep)(struct tree *tree, gint64 now, GError **error);

    /* Once changes pause, in no transaction: a slice of work. Sets `*more` if it has not done all.
     */
    gboolean (*keep_up)(struct tree *tree, gint64 now, gboolean *more, GError **error);
};

/* Runs a statement for each of the tree's features that has this member. */
#define FOR_FEATURES(each, tree, member)                                            \
    for (const struct feature *const *(each) = (tree)->features; *(each); (each)++) \
        if ((*(each))->member)
