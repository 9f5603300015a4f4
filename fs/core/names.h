/* What a name says of a file, and the names that a folder lists. */
#pragma once

#include "store/db/entry.h"

/* Whether the name ends in ".md", in any case, and neither it nor a folder above is hidden. */
gboolean path_is_document(const char *path);

gboolean path_is_hidden(const char *path);

/* Whether it is .baton or below it. */
gboolean path_is_baton(const char *path);

/* An empty result for tree_list(), and the ways to add to one. */
GPtrArray *names_new(void);
void names_add_entry(GPtrArray *names, const struct db_entry *entry);
void names_add_generated(GPtrArray *names, const char *parent, const char *name, guint32 mode);
