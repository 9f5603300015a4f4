/* Texts for tests: one text in every form that editors save it in, and texts of any size. */
#pragma once

#include <glib.h>

#define LONG_LINE_SIZE (10 * 1024 * 1024)

/*
 * An array of GBytes: the text itself, then with CRLF, a byte order mark, no final newline, blank
 * lines in front, decomposed accents, and as UTF-16 of both orders with its mark.
 */
GPtrArray *samples_of(const char *text);

/* `before`, then `piece` repeated to fill `size` bytes, then `after`. */
GBytes *sample_repeating(const char *before, const char *piece, gsize size, const char *after);

/* Up to `count` random pieces of Markdown, YAML and bad encoding. */
GBytes *sample_noise(GRand *random, int count);
