/* Which project and checkout a folder belongs to. Finding out reads the disk and can block. */
#pragma once

#include "store/git/file_stamps.h"

struct checkout {
    gboolean is_git;
    char *project; /* a key: the remote in one spelling and without credentials, else the
                      identity of the main git folder, else (outside git) the path */
    char *alias;   /* the remote's other key, if insteadOf or ssh's settings rewrite it; or NULL */
    char *name;    /* for people: the remote's last part, else the main root's */
    char *key;     /* a key that outlasts a move and a reboot: the inode and birth time of
                           this worktree's git folder; outside git, the path */
    char *reflog_hash; /* a hash of the reflog's first line, which outlasts a copy too; or NULL */
    char *root;        /* this worktree's real path; outside git, the folder itself */
    char *main_root;   /* the main worktree's; equal to `root` unless this is a linked one */
    char *branch;      /* NULL if detached or unknown */
    char *commit;      /* in full; NULL if unborn or unknown */
    gboolean on_default_branch; /* the remote's HEAD, else main or master */

    /* For fs/caller/named_memory.h: the memory folder that the user's settings name, as written, or
     * NULL; and the folder whose settings say so, or NULL if it is not known what they say. */
    char *named_memory, *named_in;
};

/*
 * NULL if `folder`, a real path, is no project: `home`, "/", or gone. A repository at `home` or
 * above it does not count for the folders below `home`.
 */
struct checkout *checkout_find(const char *folder, const char *home);
struct checkout *checkout_find_stamped(const char *folder, const char *home,
                                       struct file_stamps *file_stamps);

/*
 * For a container's own folder, which can be reached only by putting `prefix` before it. Its roots
 * are paths that do not exist, so git is never asked about what is here at the same path. Its
 * commit is unknown. NULL if it is gone.
 */
struct checkout *checkout_find_beyond(const char *prefix, const char *folder);

/* The place of a folder outside git, or of one that could not be examined. Reads nothing. */
struct checkout *checkout_of_path(const char *folder);

/* Whether a project's key is a remote's, and so the same on other machines. */
gboolean checkout_is_remote_key(const char *project);

/* Both take NULL. */
struct checkout *checkout_copy(const struct checkout *checkout);
void checkout_free(struct checkout *checkout);

/* Whether the index of the repository around `folder` holds a file below `folder`. */
gboolean checkout_is_tracked(const char *folder);

typedef struct checkout Checkout;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkout, checkout_free)
