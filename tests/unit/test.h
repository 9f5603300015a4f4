/* What every unit test includes: cmocka, GLib, and text as GBytes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <glib.h>

#include "store/base/bytes.h"

#define assert_bytes_equal(bytes, expected)              \
    do {                                                 \
        g_autofree char *actual_ = bytes_to_text(bytes); \
        assert_string_equal(actual_, expected);          \
    } while (0)

#define assert_contains(text, part)                             \
    do {                                                        \
        const char *text_ = (text);                             \
        if (!strstr(text_, part))                               \
            fail_msg("\"%s\" is missing in:\n%s", part, text_); \
    } while (0)

#define assert_lacks(text, part)                                   \
    do {                                                           \
        const char *text_ = (text);                                \
        if (strstr(text_, part))                                   \
            fail_msg("\"%s\" should not be in:\n%s", part, text_); \
    } while (0)
