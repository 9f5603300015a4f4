/* What a program does with the files that it opens, judged by its command line. */
#pragma once

#include <glib.h>

/* The name that it runs under: "bash" for "-bash", "cat" for "busybox cat". "" if it has none. */
char *program_name(const char *const *argv);

/* A set of enum program_trait. Empty for a program that is not in the table. */
unsigned program_traits(const char *const *argv);
