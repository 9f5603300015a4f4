/* Small conveniences over GBytes, the type that file content travels in. */
#pragma once

#include <glib.h>

GBytes *bytes_from_text(const char *text);

/* A NUL-terminated copy. */
char *bytes_to_text(GBytes *bytes);

/* Like g_bytes_get_data(), but never NULL, so it can go to memcmp() and its kin. */
const char *bytes_data(GBytes *bytes, gsize *size);

GBytes *bytes_join(GBytes *first, GBytes *second);

/* Whether there is nothing but ASCII white space. */
gboolean bytes_are_blank(GBytes *bytes);

/* Puts `bytes` in `*slot`, which takes over the reference and drops the one it had. */
void bytes_replace(GBytes **slot, GBytes *bytes);

/* Frees the string in `*field`, and puts `text` there, which it takes. Either may be NULL. */
static inline void text_replace(char **field, char *text)
{
    g_free(*field);
    *field = text;
}
