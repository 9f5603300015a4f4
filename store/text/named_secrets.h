/* Secrets that have no form of their own, and are known by what they are called. For secrets.c. */
#pragma once

#include "store/text/lines.h"

/* "a password" or the like, if the line gives one a value that is no placeholder. Else NULL. */
const char *named_secrets_find(struct line line);
