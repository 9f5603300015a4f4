/* A worktree's uncommitted work. Finding it reads the disk, can block, and changes nothing. */
#pragma once

#include <glib.h>

#define WORK_MAX_FILES 200
#define WORK_MAX_PATCH_BYTES ((gsize)8 << 20)
#define WORK_ID_SIZE 65

struct uncommitted_file {
    char *path;
    char status;                                 /* 'A', 'M' or 'D' */
    char base[WORK_ID_SIZE], blob[WORK_ID_SIZE]; /* in HEAD, and on the disk; zeros for none */
};

struct uncommitted {
    guint count;
    GArray *files; /* struct uncommitted_file: the first WORK_MAX_FILES, tracked ones first */

    /* Not kept by uncommitted_encode(). */
    gint64 newest; /* when the last of them was changed */
    GBytes
        *patch; /* from HEAD to the worktree, for `git apply`; NULL if not asked for or unknown */
};

/* Where to look, and how long for. */
struct uncommitted_scope {
    const char *root;
    GPtrArray *mounts; /* paths that cannot be looked into, and count as unchanged */
    gint64 deadline;   /* a time of g_get_monotonic_time() */
};

/* What keeps a file out of a patch. */
struct uncommitted_secrets {
    gboolean (*in_name)(const char *path);
    gboolean (*in_text)(GBytes *text);
};

/*
 * Staged, unstaged and new files, but not ignored ones or submodules. NULL if that is unknown.
 * With `secrets`, it has a patch.
 */
struct uncommitted *uncommitted_find(const struct uncommitted_scope *scope,
                                     const struct uncommitted_secrets *secrets);
void uncommitted_free(struct uncommitted *work);

/* Borrowed, or NULL. `work` may be NULL. */
const struct uncommitted_file *uncommitted_file(const struct uncommitted *work, const char *path);

/* The form in which the store keeps it. NULL stays NULL, either way. */
char *uncommitted_encode(const struct uncommitted *work);
struct uncommitted *uncommitted_decode(const char *text);

static inline const struct uncommitted_file *uncommitted_at(const struct uncommitted *work,
                                                            guint index)
{
    return &g_array_index(work->files, struct uncommitted_file, index);
}

typedef struct uncommitted Uncommitted;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Uncommitted, uncommitted_free)
