/* Finding tokens, private keys and credentials by form or name. It tells where, and never what. */
#pragma once

#include <glib.h>

/* On a line, this says that nothing there is a secret. */
#define SECRETS_MARKER "batonfs:not-a-secret"

struct secret {
    guint line;       /* from 1 */
    const char *kind; /* "a GitHub token" */
};

/* The first in a text of any bytes, UTF-16 too. A text that cannot be searched counts as one. */
gboolean secrets_find(GBytes *content, struct secret *secret);
