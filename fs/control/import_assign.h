/*
 * The actions "import" and "assign". A request has "files", each with a "path" and a "place". For
 * an import the path is the handoffs folder's, and there are a "source", an "mtime", and "staged":
 * a copy of the text in the data folder, since a request is small and the source could block.
 *
 * The reply has "files" too: for each an error, or its "path", "is_new" and "explanation".
 */
#pragma once

#include "fs/control/request.h"

/* A place, or NULL, for a request. */
json_t *control_import_assign_from_place(const struct checkout *checkout);

gboolean control_import_assign_prepare(struct action_call *call, GError **error);
gboolean control_import_assign_import(struct action_call *call, GError **error);
gboolean control_import_assign_assign(struct action_call *call, GError **error);
