/*
 * One round of questions about a caller's project, answered on a worker while its request waits.
 *
 * Make it, add to it, start it, and read it once `done` has been called. A worker that is late may
 * still be writing to it, so answers are read through the functions at the end.
 */
#pragma once

#include "fs/caller/hung_work.h"
#include "fs/caller/repo_notes.h"
#include "store/git/checkout.h"
#include "store/git/commits.h"
#include "store/git/drift.h"
#include "store/git/gone.h"

enum repo_query_topic {
    REPO_QUERY_FILES = 1 << 0,
    REPO_QUERY_WORK = 1 << 1,
    REPO_QUERY_PATCH = 1 << 2, /* with REPO_QUERY_WORK */
    REPO_QUERY_AGENT_NOTES = 1 << 3,
    REPO_QUERY_EARLIER_FILES = 1 << 4, /* with REPO_QUERY_FILES: see repo_notes_read() */
};

struct repo_query;

/* Slow work of the asker's own. It is done on the worker, and may add to `gone`. */
typedef void (*repo_query_chore_func)(gpointer data, struct repo_query *repo_query);
struct repo_query_chore {
    repo_query_chore_func run; /* or NULL */
    GDestroyNotify free;
    gpointer data;
};

/* Reference-counted. */
struct repo_query {
    char *root, *main_root;
    char *head; /* its commit, or NULL */
    gboolean is_git;
    guint patience_ms;
    unsigned topics;   /* enum repo_query_topic */
    GPtrArray *drifts; /* owns its struct drift */
    GPtrArray *ranges; /* owns its struct commits */
    GPtrArray *gone;   /* owns its struct gone */
    char *last_name;   /* to find the namesakes of, or NULL */
    struct repo_query_chore chore;
    char *subject;  /* the asker's, to know it again by */
    gpointer basis; /* the asker's too: a GRcBox with what it asked about, or NULL */
    GDestroyNotify clear_basis;

    gboolean answered;
    gboolean has_done_chore;
    gboolean may_lack_gone; /* not all of the history had been read */
    GPtrArray *files, *agent_notes, *namesakes;
    struct uncommitted *work;
};

struct repo_query *repo_query_new(const struct checkout *checkout, const char *subject);
struct repo_query *repo_query_ref(struct repo_query *repo_query);
void repo_query_unref(struct repo_query *repo_query);

/* Whether nothing is asked that could have an answer. */
gboolean repo_query_is_empty(const struct repo_query *repo_query);

typedef void (*repo_query_func)(gpointer data);

/*
 * Calls `done` once, later, on the event loop, and soon after `patience_ms` at the latest. `mounts`
 * is as in project_finder.h. Takes `under_way`; with NULL, nothing is tried.
 */
void repo_query_start(struct repo_query *repo_query, GPtrArray *mounts,
                      struct work_under_way *under_way, repo_query_func done, gpointer data);

/* For whatever stands in for the worker. */
void repo_query_do_chore(struct repo_query *repo_query);

/* Each is borrowed, or NULL if it is not known. `repo_query` may be NULL. */
const GPtrArray *repo_query_files(const struct repo_query *repo_query);
const GPtrArray *repo_query_agent_notes(const struct repo_query *repo_query);
const GPtrArray *repo_query_namesakes(const struct repo_query *repo_query);
const struct uncommitted *repo_query_work(const struct repo_query *repo_query);
const struct drift *repo_query_drift(const struct repo_query *repo_query, gint64 key);
gconstpointer repo_query_chore(const struct repo_query *repo_query, repo_query_chore_func run);
const struct gone *repo_query_gone(const struct repo_query *repo_query, gint64 key);
const struct commits *repo_query_commits(const struct repo_query *repo_query,
                                         const struct commits *question);

typedef struct repo_query RepoQuery;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RepoQuery, repo_query_unref)
