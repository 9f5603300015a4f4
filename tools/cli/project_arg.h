/* From what a user calls a project to its checkout. */
#pragma once

#include "fs/config/paths.h"
#include "store/git/checkout.h"

/* The project that a folder is in. NULL for none: the home folder, "/", the inside of a mount. */
struct checkout *project_arg_of_folder(const struct paths *paths, const char *folder);

/* `word` is a folder, or else the name of a project that the store knows. */
struct checkout *project_arg_parse(const struct paths *paths, const char *word, GError **error);
