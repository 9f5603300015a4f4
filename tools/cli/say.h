/* How numbers, ages and paths are spelt in what the commands say and write. */
#pragma once

#include "fs/config/paths.h"

/* "1,162". */
char *say_number(gint64 number);

/* "1 file", "2,000 files". */
char *say_count(gint64 count, const char *noun);

/* "40s", "3m", "9w". */
char *say_age(gint64 since);

/* An absolute path as one word for a shell, with "~" for the home folder. */
char *say_shell_path(const struct paths *paths, const char *path);
