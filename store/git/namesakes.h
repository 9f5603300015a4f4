/* The tracked files that have one last name, for a note that says "auth.c". This can block. */
#pragma once

#include "store/git/uncommitted.h"

/* An array that owns their paths; NULL if it is unknown. */
GPtrArray *namesakes_find(const struct uncommitted_scope *scope, const char *name);
