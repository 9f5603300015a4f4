/*
 * What the fuzz targets share. A target defines fuzz_one() and asserts, with GLib's assertions,
 * what its parser's header promises. A GLib warning is a failure too.
 */
#pragma once

#include "store/base/bytes.h"

void fuzz_one(GBytes *input);

/*
 * For a target that needs several texts: the input is cut at form feeds. A part that is not there
 * is empty. Each is a copy of its exact size, so that ASan sees a read past its end.
 */
GBytes *fuzz_part(GBytes *input, guint index);

/* The same as a string, up to its first NUL. */
char *fuzz_part_text(GBytes *input, guint index);

/* A number from `least` to `most` that depends on the input alone. */
guint fuzz_number(GBytes *input, guint least, guint most);

/* Replaces the file, making its folders. */
void fuzz_write_file(const char *folder, const char *name, GBytes *content);

void fuzz_assert_equal(GBytes *actual, GBytes *expected);

/* Valid UTF-8, with no NUL. */
void fuzz_assert_utf8(GBytes *text);

/* Valid UTF-8 with no control character other than those in `allowed`. */
void fuzz_assert_printable(const char *text, const char *allowed);
