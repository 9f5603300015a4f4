/*
 * The bare repository through which machines sync. It only mirrors the remote, so it can be deleted
 * at any time. All of this can block. Ids are in hex. Damage gives EUCLEAN.
 */
#pragma once

#include "store/base/error.h"

/* Each machine's branch on the remote, and its mirror here. */
#define DEPOT_THEIR_BRANCHES "refs/heads/machines/"
#define DEPOT_OUR_BRANCHES "refs/machines/"

struct depot;

/* Makes it if need be. No one else may be using it. */
struct depot *depot_open(const char *path, GError **error);
void depot_close(struct depot *depot);
gboolean depot_delete(const char *path, GError **error);

struct depot_tip {
    char *branch, *commit;
    gint64 time;
};

/* An array that owns its struct depot_tip, by commit. */
GPtrArray *depot_tips(struct depot *depot, GError **error);
gboolean depot_set_tip(struct depot *depot, const char *branch, const char *commit, GError **error);

/* FALSE too if either is not here. */
gboolean depot_contains(struct depot *depot, const char *tip, const char *commit);

/* The nearest common ancestors, as an array that owns their ids. */
GPtrArray *depot_merge_bases(struct depot *depot, const char *one, const char *other);

gint64 depot_commit_time(struct depot *depot, const char *commit);

/*
 * A listing is a tree that owns its keys and values: from the path of each file to its blob. Links,
 * submodules and paths with a name that starts with a dot are left out. `commit` may be NULL.
 */
GTree *depot_list(struct depot *depot, const char *commit, GError **error);

/*
 * Whether git takes the path, and no file is in the way of its folders, and no folder in its own.
 */
gboolean depot_has_room(GTree *listing, const char *path);

/* `folder` ends with a slash, or is NULL. */
gboolean depot_has_folder(GTree *listing, const char *folder);

/* EFBIG past the limit for a file. */
GBytes *depot_read(struct depot *depot, const char *blob, GError **error);
/* NULL if the commit has no such file. */
GBytes *depot_read_file(struct depot *depot, const char *commit, const char *path);

char *depot_write(struct depot *depot, GBytes *bytes, GError **error);

struct depot_change {
    GTree *listing;
    const char *parents[2]; /* either may be NULL */
    const char *author, *message;
    gint64 time;
};

/* Moves no branch. */
char *depot_commit(struct depot *depot, const struct depot_change *change, GError **error);

/* `authors` borrows paths for keys. Gives each the author of its last change, if that is recent. */
void depot_find_authors(struct depot *depot, const char *commit, GHashTable *authors);

/* Returns whether to go on. */
typedef gboolean (*depot_file_func)(const char *path, const char *blob, gpointer data);

/* Calls `visit` at least once for each state that each file has had up to `commit`. */
void depot_walk_history(struct depot *depot, const char *commit, depot_file_func visit,
                        gpointer data);
