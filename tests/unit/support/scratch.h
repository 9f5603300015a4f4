/* A temporary folder, and what an outside program would do in it. Any failure fails the test. */
#pragma once

#include "test.h"

char *scratch_new(void);
void scratch_free(char *folder);

/* Runs a shell script in `folder`, and returns what it printed. */
char *scratch_output(const char *folder, const char *script);
void scratch_run(const char *folder, const char *script);

/* Every name with its mode, mtime, inode and bytes. */
char *scratch_describe(const char *folder);

int scratch_open(const char *folder, const char *path, int flags);

/* Root passes every permission check, so the tests would prove little. Call it first in main(). */
void scratch_drop_root(void);

#define assert_prints(folder, script, expected)                    \
    do {                                                           \
        g_autofree char *output_ = scratch_output(folder, script); \
        assert_string_equal(output_, expected);                    \
    } while (0)
