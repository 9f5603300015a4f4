/* Finding where the disk differs from what was last copied, by signatures alone. For a worker. */
#pragma once

#include "fs/mirror/state.h"

struct finding {
    char *path;
    struct plain_file file; /* mode 0 if it has gone; the content is read later */
    GError *obstacle;       /* why it cannot be taken in, as store/plain says it */
    gboolean ignored;       /* see TREE_IGNORE */
};

/*
 * `paths` maps each path to look at to whether what is below it counts too; none is below one for
 * which it does. `known` maps the same paths, and those below, to their struct db_plain.
 *
 * Returns an array that owns its findings, in the order in which to take them in. `unwatched` is
 * set if changes may go unheard.
 */
GPtrArray *disk_diff_run(const struct mirror_state *mirror, GHashTable *paths, GHashTable *known,
                         GError **unwatched);
