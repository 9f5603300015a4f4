/* The commits between two others. Finding them reads the disk, and can block. */
#pragma once

#include <glib.h>

#define COMMITS_SHORT_ID 7
#define COMMITS_MAX_LISTED 50
#define COMMITS_MAX_COUNTED 1000

struct commits {
    /* The question: those that `to` has and `from` has not, made at `since` or later. */
    char *from, *to; /* in full; `from` may be "" */
    gint64 since;
    gint64 until; /* or 0. If it is set, `paths` is wanted, and `to` may be "HEAD". */
    gint64 key;   /* the asker's */

    /* The answer. */
    gboolean known;
    guint count;      /* up to COMMITS_MAX_COUNTED */
    GPtrArray *lines; /* "4be91c0 Subject" in any bytes, newest first, up to COMMITS_MAX_LISTED */
    GPtrArray *paths; /* what those change that were made by `until`, but for merges */
};

struct commits *commits_new(const char *from, const char *to, gint64 since);
void commits_free(struct commits *commits);

/* Answers each struct commits in `questions`. */
void commits_find_all(const char *root, gint64 deadline, GPtrArray *questions);

/* For this folder. The ids are of commits that the repository has. */
struct repository;

/* How many `to` has and `from` has not, up to COMMITS_MAX_COUNTED; -1 if that is unknown. */
gint commits_count(struct repository *repository, const char *from, const char *to);

/* Whether `commit`, which `tip` contains, came in by a merge rather than lying on its own line. */
gboolean commits_came_by_merge(struct repository *repository, const char *tip, const char *commit);

/* A nearest common ancestor, or NULL. */
char *commits_merge_base(struct repository *repository, const char *one, const char *other);

typedef struct commits Commits;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Commits, commits_free)
