/* What `import` and `assign` share: sending files in batches, and telling what became of them. */
#pragma once

#include "fs/control/handoff_batch.h"
#include "tools/cli/command.h"

/* In the data folder, the names of the copies that `import` hands to the server. */
#define STAGED_PREFIX "import-"

struct file_batch {
    const struct invocation *invocation;
    const char *done; /* "Imported", "Assigned" */
    json_t *files, *told;
    gsize bytes; /* staged for the batch */
    gboolean failed;
};

void file_batch_init(struct file_batch *batch, const struct invocation *invocation,
                     const char *done);

/* Takes `file`, whose "source" is what the user called it. A staged copy is removed once sent. */
void file_batch_add(struct file_batch *batch, json_t *file, const struct checkout *checkout,
                    gsize bytes);

/* Reports a file that is not even sent. */
void file_batch_refuse(struct file_batch *batch, const char *source, const GError *error);

/* Sends the rest, frees everything, and returns the exit status. */
int file_batch_finish(struct file_batch *batch);
