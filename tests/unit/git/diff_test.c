#include "test.h"

#include "store/git/diff.h"

static void assert_unified(const char *old, const char *new, const char *expected)
{
    g_autoptr(GBytes) old_bytes = bytes_from_text(old);
    g_autoptr(GBytes) new_bytes = bytes_from_text(new);
    g_autoptr(GBytes) unified = diff_unified(old_bytes, new_bytes);

    assert_bytes_equal(unified, expected);
}

static void equal_texts_have_no_difference(void **state G_GNUC_UNUSED)
{
    assert_unified("", "", "");
    assert_unified("a\n", "a\n", "");
}

static void hunks_have_three_lines_of_context_and_join_when_near(void **state G_GNUC_UNUSED)
{
    assert_unified("a\nb\nc\nd\n", "a\nB\nc\n", "@@ -1,4 +1,3 @@\n a\n-b\n+B\n c\n-d\n");
    assert_unified("1\n2\n3\n4\n5\n6\n7\n8\n", "0\n1\n2\n3\n4\n5\n6\n7\n",
                   "@@ -1,3 +1,4 @@\n+0\n 1\n 2\n 3\n@@ -5,4 +6,3 @@\n 5\n 6\n 7\n-8\n");
}

static void an_empty_text_differs_by_all_lines(void **state G_GNUC_UNUSED)
{
    assert_unified("", "a\nb\n", "@@ -0,0 +1,2 @@\n+a\n+b\n");
    assert_unified("a\n", "", "@@ -1 +0,0 @@\n-a\n");
}

static void a_missing_final_newline_is_shown(void **state G_GNUC_UNUSED)
{
    assert_unified("a", "a\n", "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n");
}

static void binary_content_is_compared_by_line(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) old = g_bytes_new_static("\0\n\xff\n", 4);
    g_autoptr(GBytes) new = g_bytes_new_static("\0\nx\n\xff\ny\n", 8);
    g_autoptr(GArray) hunks = diff_hunks(old, new);
    const struct diff_hunk expected[] = {{1, 0, 1, 1}, {2, 0, 3, 1}};

    assert_int_equal(hunks->len, G_N_ELEMENTS(expected));
    assert_memory_equal(hunks->data, expected, sizeof expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_texts_have_no_difference),
        cmocka_unit_test(hunks_have_three_lines_of_context_and_join_when_near),
        cmocka_unit_test(an_empty_text_differs_by_all_lines),
        cmocka_unit_test(a_missing_final_newline_is_shown),
        cmocka_unit_test(binary_content_is_compared_by_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
