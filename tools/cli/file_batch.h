/* What `import` and `assign` share: sending files in batches (fs/control/import_assign.h), and
 * telling. */
#pragma once

#include "fs/control/import_assign.h"
#include "tools/cli/command.h"

/* In the data folder, the names of the copies that `import` hands to the server. */
#define STAGED_PREFIX "import-"

struct filer {
    const struct invocation *invocation;
    const char *done; /* "Imported", "Assigned" */
    json_t *batch, *told;
    gsize bytes; /* staged for the batch */
    gboolean failed;
};

void filer_init(struct filer *filer, const struct invocation *invocation, const char *done);

/* Takes `file`, whose "source" is what the user called it. A staged copy is removed once sent. */
void filer_add(struct filer *filer, json_t *file, const struct checkout *checkout, gsize bytes);

/* Reports a file that is not even sent. */
void filer_refuse(struct filer *filer, const char *source, const GError *error);

/* Sends the rest, frees everything, and returns the exit status. */
int filer_finish(struct filer *filer);
