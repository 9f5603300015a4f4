/*
 * What the requests "import" and "assign" share. Each has "files", with a "path" and a "checkout".
 * The reply has "files" too: for each an error, or its "path", "is_new" and "explanation".
 */
#pragma once

#include "fs/control/request.h"

struct batch_file {
    struct tree_call call;
    struct served_folder *folder;
    const json_t *given;
    const struct checkout *checkout;
    const char *inside;
    gboolean is_new;
};

/* Returns the handoff's path in the folder. */
typedef char *(*batch_func)(struct batch_file *one, GError **error);

/* A checkout, or NULL, for a request; and back from the "checkout" of an object. */
json_t *handoff_batch_from_checkout(const struct checkout *checkout);
struct checkout *handoff_batch_get_checkout(const json_t *object);

gboolean handoff_batch_prepare(struct request *request, GError **error);
gboolean handoff_batch_run(struct request *request, batch_func act);
