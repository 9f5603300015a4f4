/* The lines of claims.md: those that show a claim, and those that are written to make one. */
#pragma once

#include "store/base/error.h"

#define CLAIM_LINES_MAX 256

enum claim_verb {
    CLAIM_TAKE,    /* "src/auth.c @name" */
    CLAIM_KEEP,    /* a line that was shown, and has come back */
    CLAIM_RELEASE, /* "release @name" or "release src/auth.c" */
};

struct claim_line {
    enum claim_verb verb;
    char *pattern; /* as fs/baton/format/path_glob.h has them; NULL to release by name */
    char *name;    /* without its '@'; "" if none is given */
};

/* An array that owns its struct claim_line. Fails on a path that is not below `root`. */
GPtrArray *claim_lines_parse(GBytes *written, const char *root, GError **error);

void claim_lines_append(GString *out, const char *pattern, const char *name, const char *session,
                        gboolean own, gint64 time);
