/*
 * Replacing or removing one file without ever losing what someone else wrote to it.
 * batch.h applies changes; the functions here are its steps. See file.h for the conventions.
 */
#pragma once

#include <time.h>

#include "store/plain/file.h"

struct plain_change {
    char *path;
    struct plain_stat expected; /* nothing happens unless this is what is there */

    guint32 mode; /* with the S_IF* bits; 0 removes. Only 0 or a folder replaces a folder. */
    gint64 mtime;
    GBytes *content;    /* a file's bytes or a link's target */
    GHashTable *labels; /* names and values, or NULL; kept where the filesystem can */

    struct plain_stat result;
    GError *error; /* ESTALE: not as expected. ETXTBSY: being written. Neither touches the disk. */
};

void plain_change_free(struct plain_change *change);

/*
 * In these, `folder` holds the path. With `force`, a file that stays open for writing gives way,
 * and its writer carries on under a name that starts with "recovered-".
 */
gboolean plain_change_put(struct plain_change *change, int folder, gboolean force, GError **error);
gboolean plain_change_remove(const struct plain_change *change, int folder, gboolean force,
                             GError **error);

/* Deletes a temporary file, or renames it likewise if it has someone else's writing in it. */
gboolean plain_temporary_clear(int folder, const char *temporary);

/* Sets an ESTALE error, and is FALSE. */
gboolean plain_change_stale(GError **error);

/* For utimensat(2): sets the mtime and keeps the atime. */
void plain_times(gint64 mtime, struct timespec times[2]);
