/*
 * Reading ordinary files through the descriptor of a folder, `root`, which may be mounted over.
 *
 * Nothing in store/plain follows a symbolic link, in any component of a path. All of it can block,
 * and is meant for a worker. Paths are as in store/base/path.h. A message reads on from the name of
 * the file, which the caller puts before it: "cannot be read: Permission denied".
 */
#pragma once

#include <sys/stat.h>

#include "store/base/error.h"
#include "store/os/fd.h"

/* Labels are kept as extended attributes with this before their names. */
#define PLAIN_LABEL_PREFIX "user.batonfs."

/* A signature: while it stays the same, so does the file. */
struct plain_stat {
    guint32 mode; /* with the S_IF* bits; 0 if nothing is there */
    gint64 inode, size, mtime;
    gint64 ctime; /* 0 if the file could still change without that showing here */
};

/* Of `name` in `folder`, or of `folder` itself if `name` is "". Absence is no failure. */
gboolean plain_stat(int folder, const char *name, struct plain_stat *stat, GError **error);

/* Whether `now` is for certain the file that `before` described. Folders compare by mode alone. */
gboolean plain_stat_matches(const struct plain_stat *before, const struct plain_stat *now);

/* As from fd_pin(), or -1. ENOENT if a component is missing, a file or a link. */
int plain_open_folder(int root, const char *path, GError **error);

/* Whether some process has the file open for writing. FALSE where that cannot be told. */
gboolean plain_is_being_written(int folder, const char *name);

struct plain_file {
    struct plain_stat stat;
    GBytes *content;    /* a file's bytes or a link's target */
    GHashTable *labels; /* names and values, or NULL */
};

/* Waits a moment for a file that is changing. ENOENT if no file or link is there. */
gboolean plain_read(int root, const char *path, struct plain_file *file, GError **error);
void plain_file_clear(struct plain_file *file);

/* Fails for a file that is too large to be stored. */
gboolean plain_check_size(const struct plain_stat *stat, GError **error);
