/*
 * The bare repository through which machines sync. It only mirrors the remote, so it can be deleted
 * at any time. All of this can block. Ids are in hex. Damage gives EUCLEAN.
 */
#pragma once

#include "store/base/error.h"

/* Each machine's branch on the remote, and its mirror here. */
#define SYNC_REPO_THEIR_BRANCHES "refs/heads/machines/"
#define SYNC_REPO_OUR_BRANCHES "refs/machines/"

struct sync_repo;

/* Makes it if need be. No one else may be using it. */
struct sync_repo *sync_repo_open(const char *path, GError **error);
void sync_repo_close(struct sync_repo *sync_repo);
gboolean sync_repo_delete(const char *path, GError **error);

struct sync_repo_tip {
    char *branch, *commit;
    gint64 time;
};

/* An array that owns its struct sync_repo_tip, by commit. */
GPtrArray *sync_repo_tips(struct sync_repo *sync_repo, GError **error);
gboolean sync_repo_set_tip(struct sync_repo *sync_repo, const char *branch, const char *commit,
                           GError **error);

/* FALSE too if either is not here. */
gboolean sync_repo_contains(struct sync_repo *sync_repo, const char *tip, const char *commit);

/* The nearest common ancestors, as an array that owns their ids. */
GPtrArray *sync_repo_merge_bases(struct sync_repo *sync_repo, const char *one, const char *other);

gint64 sync_repo_commit_time(struct sync_repo *sync_repo, const char *commit);

/*
 * A listing is a tree that owns its keys and values: from the path of each file to its blob. Links,
 * submodules and paths with a name that starts with a dot are left out. `commit` may be NULL.
 */
GTree *sync_repo_list(struct sync_repo *sync_repo, const char *commit, GError **error);

/* An array that owns every name at the top of the commit. A folder's ends with a slash. */
GPtrArray *sync_repo_top_names(struct sync_repo *sync_repo, const char *commit, GError **error);

/* Whether git takes the path, with no file in the way of its folders and no folder in its own. */
gboolean sync_repo_has_room(GTree *listing, const char *path);

/* `folder` ends with a slash, or is NULL. */
gboolean sync_repo_has_folder(GTree *listing, const char *folder);

/* EFBIG past the limit for a file. */
GBytes *sync_repo_read(struct sync_repo *sync_repo, const char *blob, GError **error);
/* NULL if the commit has no such file. */
GBytes *sync_repo_read_file(struct sync_repo *sync_repo, const char *commit, const char *path);

char *sync_repo_write(struct sync_repo *sync_repo, GBytes *bytes, GError **error);

struct sync_repo_change {
    GTree *listing;
    const char *parents[2]; /* either may be NULL */
    const char *author, *message;
    gint64 time;
};

/* Moves no branch. */
char *sync_repo_commit(struct sync_repo *sync_repo, const struct sync_repo_change *change,
                       GError **error);

/* `authors` borrows paths for keys. Gives each the author of its last change, if that is recent. */
void sync_repo_find_authors(struct sync_repo *sync_repo, const char *commit, GHashTable *authors);

/* Returns whether to go on. */
typedef gboolean (*sync_repo_file_func)(const char *path, const char *blob, gpointer data);

/* Calls `visit` at least once for each state that each file has had up to `commit`. */
void sync_repo_walk_history(struct sync_repo *sync_repo, const char *commit,
                            sync_repo_file_func visit, gpointer data);
