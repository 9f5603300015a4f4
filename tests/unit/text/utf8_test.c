#include "test.h"

#include "store/text/utf8.h"
#include "support/samples.h"

static void assert_made(char *made, const char *expected)
{
    assert_string_equal(made, expected);
    g_free(made);
}

static void assert_decoded(const char *raw, gsize size, const char *expected, gboolean is_faithful)
{
    g_autoptr(GBytes) bytes = g_bytes_new(raw, size);
    gboolean faithful;
    g_autoptr(GBytes) text = text_decode(bytes, &faithful);

    assert_bytes_equal(text, expected);
    assert_int_equal(faithful, is_faithful);
}

static void clean_text_is_not_copied(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) raw = bytes_from_text("naïve\r\n");
    g_autoptr(GBytes) text = text_decode(raw, NULL);

    assert_ptr_equal(bytes_data(text, NULL), bytes_data(raw, NULL));
}

static void every_saved_form_decodes_to_the_same_words(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) samples = samples_of("# 引き継ぎ\n一つ目の作業 café 𝄞\n");

    for (guint i = 0; i < samples->len; i++) {
        gboolean faithful;
        g_autoptr(GBytes) text = text_decode(samples->pdata[i], &faithful);
        g_autofree char *string = bytes_to_text(text);

        assert_true(faithful);
        assert_lacks(string, "\xef\xbb\xbf");
        assert_made(text_abridge(string, 80), "# 引き継ぎ 一つ目の作業 café 𝄞");
    }
}

static void what_is_not_text_is_replaced_and_reported(void **state G_GNUC_UNUSED)
{
    assert_decoded("", 0, "", TRUE);
    assert_decoded("a\x88\xf8z", 4, "a��z", FALSE);
    assert_decoded("abc\0de", 6, "abc�de", FALSE);
    assert_decoded("\xff\xfex\0\0\0", 6, "x�", FALSE);
}

static void utf16_that_is_cut_short_keeps_its_whole_characters(void **state G_GNUC_UNUSED)
{
    assert_decoded("\xff\xfex\0y", 5, "x", FALSE);
    assert_decoded("\xff\xfex\0\x34\xd8", 6, "x", FALSE);
}

static void utf16_that_is_unmarked_or_invalid_is_binary(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) unmarked = g_bytes_new_static("a\0b\0c\0", 6);
    g_autoptr(GBytes) invalid = g_bytes_new_static("\xff\xfex\0\x00\xd8y\0", 8);

    assert_true(text_is_binary(unmarked));
    assert_true(text_is_binary(invalid));
    assert_decoded("a\0b\0", 4, "a�b�", FALSE);
}

static void the_start_of_a_text_is_whole_lines(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) raw = g_bytes_new_static("\xff\xfex\0\n\0b\0\n\0c\0", 12);
    g_autoptr(GBytes) start = text_decode_start(raw, 2);

    assert_true(text_is_utf16(raw));
    assert_bytes_equal(start, "x\nb\n");
}

static void length_is_counted_as_javascript_does(void **state G_GNUC_UNUSED)
{
    assert_int_equal(text_utf16_length("a記😀", 8), 4);
    assert_int_equal(text_utf16_length("\xff\0\xe8\xa8", 4), 4);
}

static void an_escaped_name_cannot_break_a_line_or_drive_a_terminal(void **state G_GNUC_UNUSED)
{
    assert_made(text_escape("é\n\x1b[m\xff�"), "é\\x0a\\x1b[m\\xff�");
    assert_made(text_escape("\xc2\x9b\xe2\x80\xa8"), "\\xc2\\x9b\\xe2\\x80\\xa8");
}

static void escaped_lines_keep_their_layout(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = bytes_from_text("a\tb\r\nc\rd\n");

    assert_made(text_escape_lines(text), "a\tb\nc\\x0dd\n");
}

static void abridging_cuts_between_words_within_the_limit(void **state G_GNUC_UNUSED)
{
    assert_made(text_abridge("  one\n\ttwo  ", 7), "one two");
    assert_made(text_abridge("one two three", 12), "one two…");
    assert_made(text_abridge("one two three", 8), "one two…");
    assert_made(text_abridge("一二三四五", 4), "一二三…");
    assert_made(text_abridge("word", 0), "");
}

static void folding_ignores_case_width_and_composition(void **state G_GNUC_UNUSED)
{
    assert_made(text_fold("Straße ＧＯ CAFE\xcc\x81 ｶﾞ \xff", -1), "strasse go café ガ �");
}

static void folding_a_long_text_keeps_accents_on_their_letters(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) decomposed = sample_repeating("", "E\xcc\x81", 300000, "");
    g_autoptr(GBytes) composed = sample_repeating("", "é", 200000, "");
    g_autofree char *folded = text_fold(bytes_data(decomposed, NULL), 300000);

    assert_bytes_equal(composed, folded);
}

static void words_keep_vowel_signs_and_drop_emoji(void **state G_GNUC_UNUSED)
{
    assert_made(text_words("⚠️ हिन्दी, foo_Bar!", -1, '-'), "हिन्दी-foo-bar");
}

static void a_checksum_can_be_continued(void **state G_GNUC_UNUSED)
{
    guint32 part = text_checksum(TEXT_CHECKSUM_START, "foo", 3);

    assert_int_equal(text_checksum(part, "bar", 3), 0xbf9cf968);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clean_text_is_not_copied),
        cmocka_unit_test(every_saved_form_decodes_to_the_same_words),
        cmocka_unit_test(what_is_not_text_is_replaced_and_reported),
        cmocka_unit_test(utf16_that_is_cut_short_keeps_its_whole_characters),
        cmocka_unit_test(utf16_that_is_unmarked_or_invalid_is_binary),
        cmocka_unit_test(the_start_of_a_text_is_whole_lines),
        cmocka_unit_test(length_is_counted_as_javascript_does),
        cmocka_unit_test(an_escaped_name_cannot_break_a_line_or_drive_a_terminal),
        cmocka_unit_test(escaped_lines_keep_their_layout),
        cmocka_unit_test(abridging_cuts_between_words_within_the_limit),
        cmocka_unit_test(folding_ignores_case_width_and_composition),
        cmocka_unit_test(folding_a_long_text_keeps_accents_on_their_letters),
        cmocka_unit_test(words_keep_vowel_signs_and_drop_emoji),
        cmocka_unit_test(a_checksum_can_be_continued),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
