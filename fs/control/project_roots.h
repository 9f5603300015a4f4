/* Where to look for what projects keep in themselves. */
#pragma once

#include "fs/control/request.h"

/*
 * The root of the caller's checkout and, with `all`, each known project's main one, as far as the
 * caller can see them. The array owns them.
 */
GPtrArray *project_roots_list(const struct request *request, gboolean all);
