/* Which files a text names. A name is a path from the checkout's root, or the end of one. */
#pragma once

#include <glib.h>

/* As outline_file_names(), with whole paths below `root` (optional) given from there. */
GPtrArray *file_names_in(GBytes *text, const char *root);

/* Whether the word is a file's by its form alone, as "a.c" and "Makefile" are and "e.g" is not. */
gboolean file_names_is_certain(const char *name);

/* Whether one of `names` can mean the file that `name` does. */
gboolean file_names_include(const GPtrArray *names, const char *name);
