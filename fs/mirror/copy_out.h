/*
 * One batch of the copy from the store to the disk: copy_out_plan() on the event loop,
 * copy_out_run() on a worker, copy_out_finish() on the loop again.
 *
 * The plan records durably what is about to be written. So after a crash at any point a scan can
 * tell the copy's own work from an outside write, and one must run before the next plan.
 */
#pragma once

#include "fs/mirror/state.h"
#include "store/plain/batch.h"

struct copy {
    struct mirror_state *mirror;
    struct plain_batch batch; /* each change has its error after copy_out_run() */
    GHashTable *rows;         /* by path: of the changes, and of the folders that hold them */
    gsize bytes;
    guint cleaned; /* dirty paths that turned out to need nothing */
};

/*
 * Leaves out the paths in `failed`, which maps them to the errors they failed with. If `final`,
 * nothing is delayed. Nothing else is left to copy once a plan neither changes nor cleans a path.
 */
struct copy *copy_out_plan(struct mirror_state *mirror, GHashTable *failed, gboolean final,
                           GError **error);
void copy_out_run(struct copy *copy);

/* Whether the plan may have left paths for the next. */
gboolean copy_out_is_full(const struct copy *copy);

/* A path that failed, other than for an outside writer, needs a scan as after a crash. */
gboolean copy_out_finish(struct copy *copy, GError **error);
void copy_out_free(struct copy *copy);
