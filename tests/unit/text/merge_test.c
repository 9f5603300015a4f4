#include "test.h"

#include "store/text/merge.h"

enum outcome {
    CLEAN,
    CONFLICT,
};

static void assert_merge(const char *base, const char *earlier, const char *later,
                         const char *expected, enum outcome outcome)
{
    g_autoptr(GBytes) base_bytes = bytes_from_text(base);
    g_autoptr(GBytes) earlier_bytes = bytes_from_text(earlier);
    g_autoptr(GBytes) later_bytes = bytes_from_text(later);
    gboolean conflict;
    g_autoptr(GBytes) merged = merge_three_way(base_bytes, earlier_bytes, later_bytes, &conflict);

    assert_bytes_equal(merged, expected);
    assert_int_equal(conflict, outcome == CONFLICT);
}

static void assert_either_order(const char *base, const char *one, const char *other,
                                const char *expected)
{
    assert_merge(base, one, other, expected, CLEAN);
    assert_merge(base, other, one, expected, CLEAN);
}

static void changes_to_adjacent_lines_both_apply(void **state G_GNUC_UNUSED)
{
    assert_either_order("a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n");
    assert_either_order("a\nb\n", "a\nx\nb\n", "a\nB\n", "a\nx\nB\n");
}

static void additions_at_one_place_are_both_kept_the_earlier_first(void **state G_GNUC_UNUSED)
{
    assert_merge("a\n", "a\nx\n", "a\ny\n", "a\nx\ny\n", CLEAN);
    assert_merge("", "x\n", "y\n", "x\ny\n", CLEAN);
}

static void what_both_did_is_done_once(void **state G_GNUC_UNUSED)
{
    assert_either_order("a\nb\n", "a\nx\nb\n", "a\nx\nb\nc\n", "a\nx\nb\nc\n");
    assert_either_order("a\n", "a\nx\n", "a\nx\ny\n", "a\nx\ny\n");
    assert_either_order("a\nb\nc\nd\n", "c\nd\n", "a\nd\n", "d\n");
}

static void a_line_added_among_removed_or_rewritten_ones_survives(void **state G_GNUC_UNUSED)
{
    assert_either_order("a\nb\n", "", "a\nx\nb\n", "x\n");
    assert_either_order("a\nb\n", "ab\n", "a\nx\nb\n", "ab\nx\n");
}

static void in_a_conflict_the_later_stands_and_the_rest_merges(void **state G_GNUC_UNUSED)
{
    assert_merge("a\nb\nc\n", "A\nx\nc\n", "a\ny\nC\n", "A\ny\nC\n", CONFLICT);
    assert_merge("a\nb\n", "a\nB\n", "a\n", "a\n", CONFLICT);
    assert_merge("a\nb\n", "a\n", "a\nB\n", "a\nB\n", CONFLICT);
}

static void a_missing_final_newline_neither_conflicts_nor_joins_lines(void **state G_GNUC_UNUSED)
{
    assert_merge("a", "a\nx", "a\ny", "a\nx\ny", CLEAN);
    assert_merge("a", "a\nx", "a\ny\n", "a\nx\ny\n", CLEAN);
}

static void an_editor_that_changes_the_encoding_causes_no_conflict(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) base = bytes_from_text("a\nb\n");
    g_autoptr(GBytes) earlier = bytes_from_text("A\nb\n");
    g_autoptr(GBytes) later = g_bytes_new_static("\xff\xfe"
                                                 "a\0\n\0B\0\n\0",
                                                 10);
    gboolean conflict;
    g_autoptr(GBytes) merged = merge_three_way(base, earlier, later, &conflict);

    assert_bytes_equal(merged, "A\nB\n");
    assert_false(conflict);
    assert_either_order("a\nb\n", "A\nb\n",
                        "\xef\xbb\xbf"
                        "a\r\nB\r\n",
                        "\xef\xbb\xbf"
                        "A\r\nB\r\n");
}

/* Keeps, removes or rewrites the base's line, and may add one. Every line is distinct. */
static void edit_line(GRand *random, GString *text, const char *writer, int line)
{
    int choice = g_rand_int_range(random, 0, 10);

    if (choice > 1)
        g_string_append_printf(text, "base %d\n", line);
    if (choice == 1 || choice == 2)
        g_string_append_printf(text, "%s %d\n", writer, line);
}

static GBytes *random_edit(GRand *random, const char *writer, int lines)
{
    GString *text = g_string_new(NULL);

    for (int line = 0; line < lines; line++)
        edit_line(random, text, writer, line);
    return g_string_free_to_bytes(text);
}

static GBytes *numbered_lines(int lines)
{
    GString *text = g_string_new(NULL);

    for (int line = 0; line < lines; line++)
        g_string_append_printf(text, "base %d\n", line);
    return g_string_free_to_bytes(text);
}

static guint count_line(GBytes *text, const char *writer, int line)
{
    g_autofree char *wanted = g_strdup_printf("%s %d\n", writer, line);
    g_autofree char *whole = bytes_to_text(text);
    guint count = 0;

    for (const char *at = whole; (at = strstr(at, wanted)); at++)
        count++;
    return count;
}

static void no_random_edit_is_lost_doubled_or_undone_without_a_conflict(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    for (int round = 0; round < 3000; round++) {
        int lines = g_rand_int_range(random, 0, 12);
        g_autoptr(GBytes) base = numbered_lines(lines);
        g_autoptr(GBytes) earlier = random_edit(random, "earlier", lines);
        g_autoptr(GBytes) later = random_edit(random, "later", lines);
        gboolean conflict;
        g_autoptr(GBytes) merged = merge_three_way(base, earlier, later, &conflict);

        for (int i = 0; i < lines; i++) {
            guint in_later = count_line(later, "base", i);
            guint in_both = MIN(in_later, count_line(earlier, "base", i));
            guint written = count_line(earlier, "earlier", i);

            assert_int_equal(count_line(merged, "later", i), count_line(later, "later", i));
            assert_in_range(count_line(merged, "earlier", i), conflict ? 0 : written, written);
            assert_in_range(count_line(merged, "base", i), in_both, conflict ? in_later : in_both);
        }
    }
}

/* Few distinct lines, so that the differences are ambiguous. */
static GBytes *repetitive_lines(GRand *random)
{
    GString *text = g_string_new(NULL);

    for (int left = g_rand_int_range(random, 0, 10); left > 0; left--)
        g_string_append_printf(text, "line %d\n", g_rand_int_range(random, 0, 3));
    return g_string_free_to_bytes(text);
}

static void repeated_lines_are_never_invented(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);

    for (int round = 0; round < 3000; round++) {
        g_autoptr(GBytes) base = repetitive_lines(random);
        g_autoptr(GBytes) earlier = repetitive_lines(random);
        g_autoptr(GBytes) later = repetitive_lines(random);
        gboolean conflict;
        g_autoptr(GBytes) merged = merge_three_way(base, earlier, later, &conflict);

        for (int i = 0; i < 3; i++)
            assert_in_range(count_line(merged, "line", i), 0,
                            count_line(earlier, "line", i) + count_line(later, "line", i));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_to_adjacent_lines_both_apply),
        cmocka_unit_test(additions_at_one_place_are_both_kept_the_earlier_first),
        cmocka_unit_test(what_both_did_is_done_once),
        cmocka_unit_test(a_line_added_among_removed_or_rewritten_ones_survives),
        cmocka_unit_test(in_a_conflict_the_later_stands_and_the_rest_merges),
        cmocka_unit_test(a_missing_final_newline_neither_conflicts_nor_joins_lines),
        cmocka_unit_test(an_editor_that_changes_the_encoding_causes_no_conflict),
        cmocka_unit_test(no_random_edit_is_lost_doubled_or_undone_without_a_conflict),
        cmocka_unit_test(repeated_lines_are_never_invented),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
