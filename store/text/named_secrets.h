/* Secrets that have no form of their own, and are known by what they are called. For secrets.c. */
#pragma once

#include "store/text/lines.h"

/*
 * The kind of secret whose value is in the line, or NULL. Its name may be in the `before` bytes
 * that precede the line.
 */
const char *named_secrets_find(struct line line, gsize before);
