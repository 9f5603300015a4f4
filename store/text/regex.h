/* A regular expression that is compiled once, since that takes longer than most uses. */
#pragma once

#include <glib.h>

/* Define one as a static variable, and leave `once` alone. */
struct regex {
    const char *pattern;
    GRegexCompileFlags flags;
    GOnce once;
};

/* Borrowed. Any thread may call this. */
const GRegex *regex_get(struct regex *regex);
