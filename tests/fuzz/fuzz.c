#include "fuzz.h"

#include <stdint.h>
#include <unistd.h>

#include "store/text/utf8.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) input = g_bytes_new_static(data, size);

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    fuzz_one(input);
    return 0;
}

GBytes *fuzz_part(GBytes *input, guint index)
{
    gsize size;
    const char *start = bytes_data(input, &size);
    const char *end = start + size;

    for (;; index--) {
        const char *cut = memchr(start, '\f', (gsize)(end - start));

        if (index == 0)
            return g_bytes_new(start, (gsize)((cut ? cut : end) - start));
        start = cut ? cut + 1 : end;
    }
}

char *fuzz_part_text(GBytes *input, guint index)
{
    g_autoptr(GBytes) part = fuzz_part(input, index);

    return bytes_to_text(part);
}

guint fuzz_number(GBytes *input, guint least, guint most)
{
    return least + g_bytes_hash(input) % (most - least + 1);
}

void fuzz_write_file(const char *folder, const char *name, GBytes *content)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    gsize size;
    const char *data = bytes_data(content, &size);

    g_assert_no_errno(g_mkdir_with_parents(parent, 0700));
    unlink(path); /* GLib 2.74 does not truncate what it overwrites */
    g_assert_true(
        g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

void fuzz_assert_equal(GBytes *actual, GBytes *expected)
{
    if (g_bytes_equal(actual, expected))
        return;

    g_autofree char *got = text_escape_lines(actual);
    g_autofree char *wanted = text_escape_lines(expected);
    g_error("expected:\n%s<end>\ngot:\n%s<end>", wanted, got);
}

void fuzz_assert_utf8(GBytes *text)
{
    gsize size;
    const char *data = bytes_data(text, &size);

    g_assert_true(g_utf8_validate_len(data, size, NULL));
}

void fuzz_assert_printable(const char *text, const char *allowed)
{
    g_assert_true(g_utf8_validate(text, -1, NULL));
    for (; *text; text = g_utf8_next_char(text))
        g_assert_true(!g_unichar_iscntrl(g_utf8_get_char(text)) || strchr(allowed, *text));
}
