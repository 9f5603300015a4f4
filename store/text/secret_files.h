/* The names of files that are there to hold secrets, whatever their text looks like. */
#pragma once

#include <glib.h>

/* By the last part of `path`, in any letter case. */
gboolean secret_files_match(const char *path);
