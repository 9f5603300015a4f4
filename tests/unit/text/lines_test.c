#include "test.h"

#include "store/text/lines.h"

static void only_a_newline_ends_a_line(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) text = bytes_from_text("a\r\n\nb\rc");
    g_autoptr(GArray) lines = lines_split(text);

    assert_int_equal(lines->len, 3);
    assert_true(line_equals(line_chomp(*lines_at(lines, 0)), "a"));
    assert_true(line_is_blank(*lines_at(lines, 1)));
    assert_true(line_equals(lines_range(lines, 1, 3), "\nb\rc"));
}

static void appending_never_joins_two_lines(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) out = g_string_new("a");

    line_append(out, (struct line){"b\n", 2});
    line_append(out, (struct line){"c", 1});
    assert_string_equal(out->str, "a\nb\nc");
}

static void a_span_stops_at_a_nul_and_at_the_end(void **state G_GNUC_UNUSED)
{
    assert_int_equal(line_span((struct line){"--\0-", 4}, "-"), 2);
    assert_int_equal(line_span((struct line){"----", 3}, "-"), 3);
}

static void an_end_is_taken_off_only_if_all_of_it_is_there(void **state G_GNUC_UNUSED)
{
    struct line line = {"<a>b", 3};

    assert_false(line_take_prefix(&line, "<a>b"));
    assert_false(line_take_suffix(&line, "b"));
    assert_true(line_take_prefix(&line, "<") && line_take_suffix(&line, ">"));
    assert_true(line_equals(line, "a"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_newline_ends_a_line),
        cmocka_unit_test(appending_never_joins_two_lines),
        cmocka_unit_test(a_span_stops_at_a_nul_and_at_the_end),
        cmocka_unit_test(an_end_is_taken_off_only_if_all_of_it_is_there),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
