/* What the parts of a mirror share: the two ends, and the comparison of states. */
#pragma once

#include "fs/core/tree.h"
#include "store/db/plain.h"
#include "store/os/watch.h"
#include "store/plain/file.h"

/* One batch holds this much, or one larger file. */
#define BATCH_FILES 64
#define BATCH_BYTES ((gsize)2 << 20)

static inline gboolean batch_is_full(guint files, gsize bytes)
{
    return files >= BATCH_FILES || bytes >= BATCH_BYTES;
}

struct mirror_state {
    /* For the event loop alone. */
    struct db *db;
    struct tree_folder *folder;
    gint64 id;
    char *path;

    /* For workers too. */
    int fd;
    gboolean dry_run;
    struct watch_tree *watch;
    gint cancelled;
};

/* A copy of an error of store/plain, with the name of the file before its message. */
GError *mirror_state_error(const struct mirror_state *mirror, const char *path,
                           const GError *cause);

/* Whether two states have one mode and the same bytes. Their mtimes do not count. */
gboolean mirror_state_agree(const struct mirror_state *mirror, const struct db_plain_state *a,
                            const struct db_plain_state *b, gboolean *agree, GError **error);

/* The signature that the disk had when the path was last copied. */
struct plain_stat mirror_state_signature(const struct db_plain *row);

/* Notes in `row` that the disk holds `state`, and that nothing is under way. */
void mirror_state_set_copied(struct db_plain *row, struct db_plain_state state,
                             const struct plain_stat *signature);

/* An empty table from paths, which it owns, to values that `free_value` (optional) frees. */
GHashTable *path_table_new(GDestroyNotify free_value);

/* The value of the nearest path above `path` that has one other than NULL. */
gpointer path_table_above(GHashTable *table, const char *path);
