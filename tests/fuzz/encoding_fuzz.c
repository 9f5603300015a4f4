/* Any bytes become valid UTF-8, and what is meant for a terminal cannot drive one. */
#include "fuzz.h"
#include "store/text/utf8.h"

static void check_decoding(GBytes *input)
{
    gboolean faithful;
    g_autoptr(GBytes) text = text_decode(input, &faithful);
    g_autoptr(GBytes) again = text_decode(text, NULL);
    g_autoptr(GBytes) start = text_decode_start(input, 3);
    gsize size, raw_size;
    const char *data = bytes_data(text, &size);
    const char *raw = bytes_data(input, &raw_size);
    gsize mark = text_mark_size(raw, raw_size);

    fuzz_assert_utf8(text);
    fuzz_assert_utf8(start);
    fuzz_assert_equal(again, text);
    if (faithful && !text_is_utf16(input))
        g_assert_cmpmem(data, size, raw + mark, raw_size - mark);
    g_assert_true(g_utf8_validate_len(data, text_cut(data, size, size / 2), NULL));
}

static void check_utf16(GBytes *input)
{
    g_autoptr(GBytes) text = text_decode(input, NULL);
    g_autofree char *plain = bytes_to_text(text);
    g_autofree char *marked = g_strconcat("\xef\xbb\xbf", plain, NULL);
    glong count;
    g_autofree gunichar2 *units = g_utf8_to_utf16(marked, -1, NULL, &count, NULL);
    g_autoptr(GBytes) saved = g_bytes_new(units, (gsize)count * sizeof *units);
    gboolean faithful;
    g_autoptr(GBytes) back = text_decode(saved, &faithful);

    g_assert_true(faithful);
    fuzz_assert_equal(back, text);
    g_assert_cmpuint(text_utf16_length(marked, strlen(marked)), ==, (gsize)count);
}

static void check_display(GBytes *input)
{
    guint most = fuzz_number(input, 0, 80);
    g_autofree char *raw = bytes_to_text(input);
    g_autofree char *line = text_escape(raw);
    g_autofree char *lines = text_escape_lines(input);
    g_autofree char *brief = text_abridge(raw, most);
    g_autofree char *words = text_words(raw, -1, '-');

    fuzz_assert_printable(line, "");
    fuzz_assert_printable(lines, "\n\t");
    fuzz_assert_printable(brief, "");
    fuzz_assert_printable(words, "");
    g_assert_cmpint(g_utf8_strlen(brief, -1), <=, most);
}

void fuzz_one(GBytes *input)
{
    check_decoding(input);
    check_utf16(input);
    check_display(input);
}
